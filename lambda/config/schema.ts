import { z } from 'zod';
import { alertsSchema } from './alerts.ts';
import { bulkSchema } from './bulk.ts';
import { dashboardsSchema } from './dashboards.ts';
import { destinationSchema } from './destination.ts';
import { indicesSchema, projectsSchema } from './indices.ts';
import { redactionSchema, rulesSchema } from './rules.ts';

export const configSchema = z.strictObject({
  destination: destinationSchema.prefault({}),
  buckets: z
    .array(z.strictObject({ name: z.string(), prefix: z.string().optional(), suffix: z.string().optional() }))
    .default([]),
  bulk: bulkSchema.prefault({}),
  rules: rulesSchema.prefault([]),
  redaction: redactionSchema.prefault({}),
  indices: indicesSchema.prefault({}),
  projects: projectsSchema.prefault({}),
  alerts: alertsSchema.prefault({}),
  dashboards: dashboardsSchema.prefault({}),
});

/** The settings as they are written. */
export type ConfigInput = z.input<typeof configSchema>;
/** The settings with defaults filled in, durations in milliseconds and sizes in bytes. */
export type Config = z.output<typeof configSchema>;
