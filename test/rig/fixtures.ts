import { afterAll, onTestFinished } from 'vitest';
import { type ScratchCluster, scratchCluster } from './scratch-cluster.ts';

/** Call inside a test. What it made is deleted when it ends. */
export function clusterForTest(url?: string): ScratchCluster {
  const scratch = scratchCluster(url);
  onTestFinished(() => scratch.remove());
  return scratch;
}

/** Call at the top of a file or a `describe`, for tests that share their data. */
export function clusterForSuite(): ScratchCluster {
  const scratch = scratchCluster();
  afterAll(() => scratch.remove());
  return scratch;
}
