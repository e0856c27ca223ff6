import { z } from 'zod';

export const dashboardsSchema = z.strictObject({});
