import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

const LEAN_HEAP = new URL('../../../lambda/pipeline/lean-heap.ts', import.meta.url);

/** V8's flags are those of a whole process. */
async function runApart(body) {
  const script = `
    import { setTimeout as pause } from 'node:timers/promises';
    import { getHeapSpaceStatistics, getHeapStatistics } from 'node:v8';
    import { keepHeapLean, makeRoomForBatch, makeRoomForBuffer } from '${LEAN_HEAP}';
    const newSpace = () => getHeapSpaceStatistics().find(({ space_name }) => space_name === 'new_space');
    ${body}`;
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ['--input-type=module', '--eval', script]);
  return { ...JSON.parse(stdout), stderr };
}

/** Batches that each live long enough to grow old. */
function peaksInMiB(setUp) {
  return runApart(`
    ${setUp}
    let heap = 0;
    const batches = [];
    for (let step = 0; step < 300; step++) {
      batches[step % 8] = Array.from({ length: 20_000 }, (_, index) => ({ step, index, tags: [index] }));
      await pause(4);
      heap = Math.max(heap, getHeapStatistics().total_physical_size);
    }
    console.log(JSON.stringify({ heap: heap / 2 ** 20, young: newSpace().space_size / 2 ** 20 }));`);
}

test('this Node knows the flags, and they hold the heap well below what it grows to alone', async () => {
  const alone = await peaksInMiB('');
  const lean = await peaksInMiB('keepHeapLean();');
  expect(lean.stderr).toBe('');
  expect(lean.heap).toBeLessThan(alone.heap * 0.7);
  expect(lean.young).toBeGreaterThan(6);
});

test('garbage makes way for a large batch or buffer, and stays for a small one', async () => {
  const { young, buffers } = await runApart(`
    keepHeapLean();
    const freedBy = (makeRoom, litter, used) => [1000, 6e6].map((bytes) => {
      litter();
      const before = used();
      makeRoom(bytes);
      return before - used() > 100_000;
    });
    const text = () => {
      while (newSpace().space_used_size < 300_000) JSON.stringify(process.versions);
    };
    const young = freedBy(makeRoomForBatch, text, () => newSpace().space_used_size);
    const buffers = freedBy(makeRoomForBuffer, () => Buffer.alloc(1e6), () => getHeapStatistics().external_memory);
    console.log(JSON.stringify({ young, buffers }));`);
  expect({ young, buffers }).toEqual({ young: [false, true], buffers: [false, true] });
});
