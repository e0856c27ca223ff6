import { setTimeout as sleep } from 'node:timers/promises';
import { type Cluster, ClusterError, type ClusterReply, type ClusterRequest } from './cluster.ts';

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 4000;
const SHORT_REQUEST_TRIES = 4;

/** Waits twice as long after each failure, with jitter so that consumers do not come back all at once. */
export async function backOff(failures: number, signal?: AbortSignal): Promise<void> {
  const longest = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (failures - 1));
  await sleep(longest * (0.5 + Math.random() / 2), undefined, signal && { signal });
}

/** Tries each request a few times. Only for requests that may safely arrive twice. */
export function withRetries(cluster: Cluster): Cluster {
  return {
    async send<Body>(request: ClusterRequest): Promise<ClusterReply<Body>> {
      for (let tries = 1; tries < SHORT_REQUEST_TRIES; tries++) {
        try {
          const reply = await cluster.send<Body>(request);
          if (reply.status !== 429 && reply.status < 500) return reply;
        } catch (error) {
          if (!(error instanceof ClusterError)) throw error;
        }
        await backOff(tries, request.signal);
      }
      return cluster.send(request);
    },
  };
}
