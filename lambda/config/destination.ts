import { z } from 'zod';

const auth = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('sigv4'), region: z.string().optional() }),
  z.strictObject({ type: z.literal('apiKey'), secret: z.string() }),
  z.strictObject({ type: z.literal('password'), secret: z.string() }),
  z.strictObject({ type: z.literal('none') }),
]);

export const destinationSchema = z.strictObject({
  endpoint: z.union([z.url(), z.array(z.url()).min(1)]).optional(),
  auth: auth.optional(),
});

export type DestinationConfig = z.output<typeof destinationSchema>;
