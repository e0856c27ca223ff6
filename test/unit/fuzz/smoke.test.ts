import { expect, test } from 'vitest';
import { expectLinear } from '../../fuzz/checks.ts';
import { CORRECTNESS, runRound } from '../../fuzz/targets.ts';

test.each(Object.keys(CORRECTNESS))('the fuzzer finds no fault in %s at a glance', async (name) => {
  await expect(runRound(name, 1, 15)).resolves.toBe(15);
});

test('the growth check tells quadratic work from linear', async () => {
  const burn = (milliseconds) => {
    const start = process.cpuUsage();
    for (let used = process.cpuUsage(start); used.user + used.system < milliseconds * 1000;)
      used = process.cpuUsage(start);
  };
  await expectLinear((size) => burn(size / 1500));
  await expect(expectLinear((size) => burn((size / 25_000) ** 2))).rejects.toThrow(/400000 took/);
});
