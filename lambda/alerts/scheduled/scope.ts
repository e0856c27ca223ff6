import { CANARY_PROJECT } from '../../canary/identity.ts';
import type { ScheduledAlert } from '../../config/alerts.ts';
import { PROJECT } from '../../events/core-fields.ts';
import { fieldIs } from '../../search/query-text.ts';
import { inProjects } from '../../search/selection.ts';

/** Queries for the alert's projects. The canary's steady lines would hide an absence, so only its name selects them. */
export function scopeOf({ projects }: ScheduledAlert): string[] {
  const isOpen = projects.length === 0 || projects.some((glob) => glob.includes('*'));
  const withoutCanary = isOpen && !projects.includes(CANARY_PROJECT);
  return [inProjects(projects), withoutCanary ? `*:* AND NOT ${fieldIs(PROJECT.path, CANARY_PROJECT)}` : ''];
}
