import { parseArgs } from 'node:util';
import { confineToLoopback } from '../../rig/environment.ts';
import { type OpenSearchNode, startOpenSearch } from '../../rig/opensearch.ts';
import { runChaos } from './chaos.ts';

const { values } = parseArgs({
  options: {
    events: { type: 'string', default: '1000000' },
    seed: { type: 'string', default: '1' },
    'without-item-retry': { type: 'boolean', default: false },
  },
});
const [events, seed] = [Number(values.events), Number(values.seed)];
if (!Number.isInteger(seed) || !Number.isInteger(events) || events < 10_000) {
  throw new Error('--seed takes a whole number, and --events one of 10000 or more');
}

confineToLoopback();
// An exit, unlike a signal, ends OpenSearch and deletes its data.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));
console.log(`Starting OpenSearch for ${events.toLocaleString('en')} events with seed ${seed}`);
const search = await startOpenSearch({ heap: '2g', longRun: true });
const { tally, ...result } = await runChaos({
  node: search.nodes[0] as OpenSearchNode,
  seed,
  events,
  withoutItemRetry: values['without-item-retry'],
  progress: console.log,
}).finally(search.stop);

console.table(tally);
console.log(result);
const { missing, surplus, parked, deadLetters, untried, crashes } = result;
const passed = missing + surplus + parked + deadLetters + untried.length + crashes.length === 0;
console.log(passed ? 'PASSED: every event is there exactly once' : 'FAILED');
process.exitCode = passed ? 0 : 1;
