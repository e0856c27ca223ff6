import { call } from '../../../lambda/cluster/cluster.ts';
import type { Deployment } from '../../rig/deployment.ts';
import type { FaultyProxy } from '../../rig/faulty-proxy.ts';
import type { OpenSearchNode } from '../../rig/opensearch.ts';
import type { Rig } from '../../rig/rig.ts';
import type { ScratchCluster } from '../../rig/scratch-cluster.ts';
import { until } from '../../rig/until.ts';

export const SECRET = 'chaos/api-key';
/** Long enough for consumers to give up and hand their messages back. */
const SPELL_MS = 20_000;

export interface Scene {
  readonly rig: Rig;
  readonly pipeline: Deployment;
  readonly proxy: FaultyProxy;
  readonly scratch: ScratchCluster;
  readonly node: OpenSearchNode;
  /** Resolves when a few more bulk requests have come in, the last of which is still under way. */
  midRequest(): Promise<void>;
}

/** Something that goes wrong while a wave of traffic is shipped. Unlike the proxy's faults, these are real. */
export type Incident = (scene: Scene, sendWave: () => void) => Promise<void>;

export function setApiKey({ rig, proxy }: Pick<Scene, 'rig' | 'proxy'>, name: string): void {
  const key = Buffer.from(`chaos:${name}`).toString('base64');
  rig.secrets.put(SECRET, key);
  proxy.authorization = `ApiKey ${key}`;
}

function inMidRequest(strike: (scene: Scene) => unknown): Incident {
  return async (scene, sendWave) => {
    sendWave();
    await scene.midRequest();
    await strike(scene);
  };
}

function indexBlock(block: string): Incident {
  return inMidRequest(async ({ rig, scratch }) => {
    const set = (value: true | null): Promise<unknown> =>
      call(scratch.cluster, {
        method: 'PUT',
        path: `/${scratch.prefix}-*/_settings`,
        body: { [`index.blocks.${block}`]: value },
      });
    await set(true);
    await rig.advance(SPELL_MS);
    await set(null);
  });
}

export const INCIDENTS = {
  /** First, while the indices have yet to be created. */
  'shard limit': async ({ rig, scratch }, sendWave) => {
    const set = (limit: number | null): Promise<unknown> =>
      call(scratch.cluster, {
        method: 'PUT',
        path: '/_cluster/settings',
        body: { persistent: { 'cluster.max_shards_per_node': limit } },
      });
    await set(1);
    sendWave();
    await rig.advance(SPELL_MS);
    await set(null);
  },
  'consumers killed': async ({ pipeline, midRequest }, sendWave) => {
    sendWave();
    for (let kill = 0; kill < 2; kill++) {
      await midRequest();
      await pipeline.consumer.crash();
    }
  },
  'credentials rotated': inMidRequest((scene) => setApiKey(scene, 'rotated')),
  'disk full': indexBlock('read_only_allow_delete'),
  'OpenSearch restarted': inMidRequest(async ({ node, scratch }) => {
    await node.restart();
    const health = { method: 'GET', path: '/_cluster/health' } as const;
    await until(
      'shards to recover',
      async () => (await call<{ initializing_shards: number }>(scratch.cluster, health)).initializing_shards === 0,
    );
  }),
  'write block': indexBlock('write'),
} satisfies Record<string, Incident>;
