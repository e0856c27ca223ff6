import { onTestFinished } from 'vitest';
import { FaultyProxy } from './faulty-proxy.ts';
import { type Rig, startRig } from './rig.ts';

/** Call inside a test, which then fails if the rig has any problem left at its end. */
export async function rigForTest(): Promise<Rig> {
  const rig = await startRig();
  onTestFinished(async () => {
    await rig.stop();
    rig.assertNoProblems();
  });
  return rig;
}

export async function proxyForTest(upstream: string): Promise<FaultyProxy> {
  const proxy = await FaultyProxy.start(upstream);
  onTestFinished(() => proxy.stop());
  return proxy;
}
