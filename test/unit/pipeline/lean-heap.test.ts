import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const LEAN_HEAP = new URL('../../../lambda/pipeline/lean-heap.ts', import.meta.url);

/** Batches that each live long enough to grow old. It runs apart, since V8's flags are those of a whole process. */
async function peaksInMiB(setUp) {
  const script = `
    import { setTimeout as pause } from 'node:timers/promises';
    import { getHeapSpaceStatistics, getHeapStatistics } from 'node:v8';
    import { keepHeapLean } from '${LEAN_HEAP}';
    ${setUp}
    let heap = 0;
    const batches = [];
    for (let step = 0; step < 300; step++) {
      batches[step % 8] = Array.from({ length: 20_000 }, (_, index) => ({ step, index, tags: [index] }));
      await pause(4);
      heap = Math.max(heap, getHeapStatistics().total_physical_size);
    }
    const young = getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space').space_size;
    console.log(JSON.stringify({ heap: heap / 2 ** 20, young: young / 2 ** 20 }));`;
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', script]);
  return { ...JSON.parse(stdout), stderr };
}

test('this Node knows the flags, and they hold the heap well below what it grows to alone', async () => {
  const alone = await peaksInMiB('');
  const lean = await peaksInMiB('keepHeapLean();');
  expect(lean.stderr).toBe('');
  expect(lean.heap).toBeLessThan(alone.heap * 0.7);
  expect(lean.young).toBeGreaterThan(6);
});
