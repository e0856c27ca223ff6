import type { Coverage } from '../subscriber/coverage.ts';
import type { Selection, Tags } from '../subscriber/selection.ts';

const CACHE_MS = 5 * 60_000;

export interface LabelSources {
  readonly selection: Selection;
  now(): number;
  readCoverage(): Promise<Coverage | undefined>;
  listTags(logGroup: string): Promise<Tags>;
}

/**
 * Looks up the tags of a log group that become fields. CloudWatch answers only five such questions a second, so the
 * subscriber's record is asked first.
 */
export function labelLookup({
  selection,
  now,
  readCoverage,
  listTags,
}: LabelSources): (group: string) => Promise<Tags> {
  let known = new Map<string, Tags | undefined>();
  let expiresAt = 0;
  return async (group) => {
    if (now() >= expiresAt) {
      const current = (await readCoverage())?.groups.filter(({ fingerprint }) => fingerprint === selection.fingerprint);
      known = new Map(current?.map(({ name, labels }) => [name, labels]));
      expiresAt = now() + CACHE_MS;
    }
    const labels = known.get(group) ?? selection.labelsOf(await listTags(group).catch(noneIfDeleted));
    known.set(group, labels);
    return labels;
  };
}

function noneIfDeleted(error: Error): Tags {
  if (error.name === 'ResourceNotFoundException') return {};
  throw error;
}
