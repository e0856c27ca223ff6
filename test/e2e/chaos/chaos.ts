import { Random } from '../../../bench/workloads/random.ts';
import { STORE_PREFIX } from '../../../lambda/config/store-layout.ts';
import { deploy } from '../../rig/deployment.ts';
import { FaultyProxy } from '../../rig/faulty-proxy.ts';
import type { OpenSearchNode } from '../../rig/opensearch.ts';
import { FAULTS, type Fault } from '../../rig/proxy/faults.ts';
import { type Rig, startRig } from '../../rig/rig.ts';
import { scratchCluster } from '../../rig/scratch-cluster.ts';
import { until } from '../../rig/until.ts';
import { INCIDENTS, type Scene, SECRET, setApiKey } from './incidents.ts';
import { takeOutItemRetry } from './mutation.ts';
import { type Discrepancies, LOG_GROUPS, ROUTES, type Stored, Traffic } from './traffic.ts';

const FAULT_SHARE = { bulk: 0.3, other: 0.05 };
const DUPLICATE_SHARE = 0.3;
const WAVE_TIMEOUT_MS = 900_000;

export interface ChaosOptions {
  /** A private node: it is restarted, and its settings are changed. */
  readonly node: OpenSearchNode;
  /** Fixes the lines, and the order of faults. Which request meets which fault also depends on timing. */
  readonly seed: number;
  readonly events: number;
  readonly incidents?: readonly (keyof typeof INCIDENTS)[];
  readonly withoutItemRetry?: boolean;
  readonly progress?: (line: string) => void;
}

export interface ChaosResult extends Discrepancies {
  readonly stored: number;
  readonly parked: number;
  readonly deadLetters: number;
  /** Kinds of fault that never struck, which would make a clean result worth less. */
  readonly untried: readonly string[];
  /** Invocations that failed without having been killed. */
  readonly crashes: readonly string[];
  readonly tally: Readonly<Record<string, number>>;
}

/** Ships events through the whole stack while everything goes wrong, then compares the cluster with what was sent. */
export async function runChaos(options: ChaosOptions): Promise<ChaosResult> {
  const rig = await startRig(options.seed);
  const [proxy, deadEnd] = [await FaultyProxy.start(options.node.url), await FaultyProxy.start(options.node.url)];
  try {
    return await play(rig, proxy, deadEnd, options);
  } finally {
    await rig.stop();
    await Promise.all([proxy.stop(), deadEnd.stop()]);
  }
}

async function play(rig: Rig, proxy: FaultyProxy, deadEnd: FaultyProxy, options: ChaosOptions): Promise<ChaosResult> {
  const { node, seed, events, incidents = Object.keys(INCIDENTS) as (keyof typeof INCIDENTS)[], progress } = options;
  const scratch = scratchCluster(node.url);
  // Small enough for a few hundred requests, however many events there are.
  const requestKiB = Math.min(4096, Math.max(32, Math.ceil(events / 500)));
  setApiKey({ rig, proxy }, 'first');
  for (const group of LOG_GROUPS) rig.logs().createGroup(group);
  const [pipeline] = await deploy(rig, scratch, {
    destination: { endpoint: [deadEnd.url, proxy.url], auth: { type: 'apiKey', secret: SECRET } },
    logGroups: { include: '/chaos/*' },
    buckets: ROUTES.map((notify) => ({ name: `chaos-${notify}`, notify, create: true })),
    consumer: { maxConcurrency: 3, batchSize: 4 },
    bulk: { maxSize: `${requestKiB}KiB`, timeout: events > 100_000 ? '10s' : '2s' },
  });
  const { consumer, queue } = pipeline;
  if (options.withoutItemRetry) takeOutItemRetry(consumer);
  consumer.skipSleeps = true;
  deadEnd.decide = () => 'reset';
  const copying = new Random(seed + 1);
  queue.copies = () => (copying.chance(DUPLICATE_SHARE) ? 2 : 1);

  const scene = {
    rig,
    pipeline,
    proxy,
    scratch,
    node,
    midRequest: dealFaults(rig, proxy, new Random(seed + 2), requestKiB * 1024),
  };
  const traffic = new Traffic(rig, new Random(seed));
  for (const [wave, name] of incidents.entries()) {
    const sentBy = (waves: number): number => Math.round((events * waves) / incidents.length);
    await INCIDENTS[name](scene, () => traffic.send(sentBy(wave + 1) - sentBy(wave)));
    await rig.settle(WAVE_TIMEOUT_MS);
    progress?.(`${name}: ${sentBy(wave + 1).toLocaleString('en')} events sent, and the queue is empty`);
  }

  const stored = await scratch.documents<Stored>('*', ['message', 'app', 'aws']);
  await scratch.remove();
  const errors = consumer.invocations.flatMap(({ error }) => error?.errorMessage ?? []);
  const crashes = errors.filter((error) => !error.includes('SIGKILL'));
  return {
    ...traffic.compare(stored),
    stored: stored.length,
    parked: pipeline.stored(STORE_PREFIX.parked).length,
    deadLetters: pipeline.deadLetters.messages.length,
    untried: FAULTS.filter((fault) => !proxy.injected.has(fault)),
    crashes,
    tally: {
      ...Object.fromEntries(proxy.injected),
      'dead endpoint': deadEnd.injected.get('reset') ?? 0,
      'consumers killed': errors.length - crashes.length,
      invocations: consumer.invocations.length,
      'events seen again': consumer.total('Duplicate'),
    },
  };
}

/** Deals from a shuffled deck, so that every kind of fault soon comes up. */
function dealFaults(rig: Rig, proxy: FaultyProxy, random: Random, requestBytes: number): Scene['midRequest'] {
  let deck: Fault[] = [];
  let onBulk = (): void => {};
  proxy.strikes = () => random.chance(0.3);
  proxy.decide = ({ isBulk, body }) => {
    if (!isBulk)
      return random.chance(FAULT_SHARE.other) ? random.pick(['429', '503', 'reset', 'reset-after']) : undefined;
    onBulk();
    if (!random.chance(FAULT_SHARE.bulk)) return undefined;
    if (deck.every((fault) => fault === '413')) deck = [...FAULTS];
    // No cluster finds a small request too large.
    const dealt = random.pick(deck.filter((fault) => fault !== '413' || body.length > requestBytes / 2));
    deck = deck.filter((fault) => fault !== dealt);
    return dealt;
  };
  return async () => {
    const reached = Promise.withResolvers<void>();
    let left = random.int(2, 5);
    onBulk = () => --left === 0 && reached.resolve();
    const waiting = until('a bulk request', () => left <= 0 || void rig.skipIdleTime());
    await Promise.race([reached.promise, waiting]);
  };
}
