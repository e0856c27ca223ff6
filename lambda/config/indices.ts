import { z } from 'zod';

export const indicesSchema = z.strictObject({
  prefix: z
    .string()
    .regex(/^[a-z][a-z0-9_]*$/)
    .default('logferry'),
});
export const projectsSchema = z.record(z.string(), z.strictObject({}));
