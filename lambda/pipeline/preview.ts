import type { Carrier } from '../bulk/dispatcher.ts';
import { bytesInMemory } from '../bytes/chunks.ts';
import type { Config } from '../config/schema.ts';
import { offlinePlacement } from '../indices/offline-placement.ts';
import type { Source } from '../records/source.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import type { Job, ObjectInput, PayloadInput } from './job.ts';
import { runJobs } from './run.ts';
import type { Shipment } from './shipment.ts';
import type { Stages } from './stages.ts';

/** Stages that need no cluster: `print` is given the documents in order, one a line. */
export function previewStages(config: Config, rules: RuleSet, print: (lines: Buffer) => Promise<void> | void): Stages {
  const carrier: Carrier = {
    pace: { maxBytes: 256 * 1024, maxInFlight: 1 },
    async carry(batch) {
      const items = batch.unsettled();
      await print(Buffer.concat(items.map((item) => batch.documentOf(item))));
      for (const item of items) batch.settle(item)?.stored();
      return true;
    },
  };
  return { rules, placement: offlinePlacement(config), carrier };
}

export function textInput(text: string | Buffer, source: Source, sourceTime: number): ObjectInput {
  return { source, sourceTime, bytes: bytesInMemory(Buffer.from(text)) };
}

/** The documents that an input becomes. Throws if it cannot be read whole. */
export async function previewDocuments(
  config: Config,
  rules: RuleSet,
  input: ObjectInput | PayloadInput,
): Promise<Record<string, unknown>[]> {
  const printed: Buffer[] = [];
  const stages = previewStages(config, rules, (lines) => void printed.push(lines));
  const job: Job = { large: false, open: async () => input, setAside: async () => {} };
  const [{ failure, unreadable }] = (await runJobs(stages, [job], { concurrency: 1 })) as [Shipment];
  if (failure || unreadable) throw unreadable ?? failure?.cause;
  const lines = Buffer.concat(printed).toString().split('\n');
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}
