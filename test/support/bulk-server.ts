import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { BulkSender } from '../../lambda/bulk/sender.ts';
import { httpCluster } from '../../lambda/cluster/http-cluster.ts';
import { configSchema } from '../../lambda/config/schema.ts';
import { offlinePlacement } from '../../lambda/indices/offline-placement.ts';
import { compileRules } from '../../lambda/rules/rule-set.ts';
import { close, listen } from '../rig/loopback.ts';

export const itemError = (status, type, reason = 'no') => ({ status, error: { type, reason } });

export function reply(response, status, body, type = 'application/json') {
  response.writeHead(status, { 'content-type': type }).end(typeof body === 'string' ? body : JSON.stringify(body));
  return true;
}

/**
 * A bulk endpoint that misbehaves on cue. `onRequest` returns true if it has dealt with the request, and `onItem`
 * returns the item's result if it is not to be stored.
 */
export async function bulkServer({ onRequest = () => false, onItem = () => undefined } = {}) {
  const state = { stored: new Map(), requests: [], open: 0, mostOpen: 0, onRequest, onItem };
  const server = createServer(async (request, response) => {
    state.mostOpen = Math.max(state.mostOpen, ++state.open);
    response.once('close', () => state.open--);
    const sent = await buffer(request);
    const lines = (request.headers['content-encoding'] ? gunzipSync(sent) : sent).toString().split('\n');
    const items = [];
    for (let at = 0; at + 1 < lines.length; at += 2) {
      items.push({ ...JSON.parse(lines[at]).create, message: JSON.parse(lines[at + 1]).message });
    }
    const seen = { method: request.method, bytes: sent.length, items, number: state.requests.length };
    state.requests.push(seen);
    if (await state.onRequest(seen, response)) return;
    const results = items.map((item) => {
      const fault = state.onItem(item, seen);
      if (fault) return fault;
      if (state.stored.has(item._id)) return itemError(409, 'version_conflict_engine_exception');
      state.stored.set(item._id, item.message);
      return { status: 201 };
    });
    reply(response, 200, { errors: results.some(({ error }) => error), items: results.map((create) => ({ create })) });
  });
  const url = `http://127.0.0.1:${await listen(server)}`;
  onTestFinished(() => close(server));
  return Object.assign(state, { url, messages: () => [...state.stored.values()].sort() });
}

export function stagesFor(endpoints, { settings = {}, patienceMs = 60_000 } = {}) {
  const config = configSchema.parse(settings);
  const carrier = new BulkSender({
    cluster: httpCluster({ endpoints: [endpoints].flat() }),
    config: config.bulk,
    patienceMs,
  });
  return { rules: compileRules(config), placement: offlinePlacement(config), carrier };
}
