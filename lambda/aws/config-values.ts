import { createHash } from 'node:crypto';
import { z } from 'zod';
import { STORE_PREFIX } from '../config/store-layout.ts';
import { readJsonObject, writeJsonObject } from './json-object.ts';

const storedValues = z.object({ version: z.literal(1), values: z.array(z.string()) });

/** Stores the settings that CloudFormation resolved, which can outgrow Lambda's 4 KB of environment. */
export async function writeConfigValues(bucket: string, values: readonly string[]): Promise<string> {
  const key = `${STORE_PREFIX.config}${createHash('sha256').update(JSON.stringify(values)).digest('hex')}.json`;
  await writeJsonObject(bucket, key, { version: 1, values });
  return key;
}

export async function readConfigValues(bucket: string, key: string): Promise<readonly string[]> {
  return storedValues.parse(await readJsonObject(bucket, key)).values;
}
