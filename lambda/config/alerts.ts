import { z } from 'zod';

export const alertsSchema = z.strictObject({});
