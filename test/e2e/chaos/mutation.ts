import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { LambdaFunction } from '../../rig/lambda/function.ts';

const STORED = /\b(verdict\d*)==="stored"/g;

/** Edits the deployed consumer so that an item which should be sent again is taken for stored. */
export function takeOutItemRetry(consumer: LambdaFunction): void {
  const folder = dirname(consumer.settings.file);
  let edits = 0;
  for (const file of readdirSync(folder).map((name) => join(folder, name))) {
    const mutated = readFileSync(file, 'utf8').replace(STORED, (test, verdict) => {
      edits++;
      return `(${test}||${verdict}==="retry")`;
    });
    writeFileSync(file, mutated);
  }
  if (edits !== 1) throw new Error(`Expected ${STORED} once in the consumer's bundle, but found it ${edits} times`);
  consumer.update(consumer.settings);
}
