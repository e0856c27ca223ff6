import { gzipSync } from 'node:zlib';
import { bytesInMemory } from '../../lambda/bytes/chunks.ts';
import { configSchema } from '../../lambda/config/schema.ts';
import { offlinePlacement } from '../../lambda/indices/offline-placement.ts';
import { runJobs } from '../../lambda/pipeline/run.ts';
import { compileRules } from '../../lambda/rules/rule-set.ts';

export const SOURCE_TIME = Date.UTC(2027, 0, 4, 12);
export const SEED = { seed: 20270104 };

export function objectInput(content, { key = 'shop/app.log', ...rest } = {}) {
  const source = { identity: key, bucket: 'logs', key };
  return { source, sourceTime: SOURCE_TIME, bytes: bytesInMemory(Buffer.from(content)), ...rest };
}

export function jobFor(input, refusals = []) {
  return { large: false, open: async () => input, setAside: async (refused) => void refusals.push(...refused) };
}

/** Runs one input through the pipeline with no cluster, and gives each document with its id and its exact text. */
export async function shipOffline(input, { settings = {}, deadline = undefined } = {}) {
  const config = configSchema.parse(settings);
  const items = [];
  const carrier = {
    pace: { maxBytes: 64 * 1024, maxInFlight: 1 },
    async carry(batch) {
      for (const item of batch.unsettled()) {
        const text = batch.documentOf(item).toString();
        items.push({ id: batch.idOf(item), text, document: JSON.parse(text) });
        batch.settle(item).stored();
      }
      return true;
    },
  };
  const stages = { rules: compileRules(config), placement: offlinePlacement(config), carrier };
  const [shipment] = await runJobs(stages, [jobFor(input)], { concurrency: 1, deadline });
  return { shipment, items, documents: items.map(({ document }) => document) };
}

export function cloudWatchPayload(messages, { logGroup = '/aws/lambda/shop', firstId = 0 } = {}) {
  return {
    messageType: 'DATA_MESSAGE',
    owner: '111122223333',
    logGroup,
    logStream: 'stream-1',
    subscriptionFilters: ['logferry'],
    logEvents: messages.map((message, index) => ({
      id: String(10n ** 55n + BigInt(firstId + index)),
      timestamp: SOURCE_TIME,
      message,
    })),
  };
}

export function packed(payload) {
  return gzipSync(JSON.stringify(payload)).toString('base64');
}

export function numberedLines(count, prefix = 'line') {
  return Array.from({ length: count }, (_, index) => `${prefix} number ${index} of the test`);
}
