import { expect, test } from 'vitest';
import { z } from 'zod';
import { oneOrMore } from '../../../lambda/config/names.ts';
import { configSchema } from '../../../lambda/config/schema.ts';

test('logferry.schema.json is current (npm run schema writes it)', async () => {
  const include = oneOrMore(z.string()).optional().describe('Files or globs with more rules, alerts and projects.');
  const fileSchema = z.strictObject({ include, ...configSchema.shape }).meta({ title: 'logferry.yaml' });
  const schema = z.toJSONSchema(fileSchema, { io: 'input', target: 'draft-7' });
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../../../logferry.schema.json');
});
