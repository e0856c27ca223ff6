import { z } from 'zod';

export const rulesSchema = z.array(z.never());
export const redactionSchema = z.strictObject({ hashKeySecret: z.string().optional() });
