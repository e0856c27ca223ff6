import { expect, test } from 'vitest';
import { keyOf, memoizeByKey } from '../../../lambda/json/key.ts';

test('a flood of names leaves no memos, but a name that stays in use is worked out only so often', () => {
  let computed = 0;
  const lengthOf = memoizeByKey((name) => ++computed && name.length);
  const [first] = Array.from({ length: 20_000 }, (_, index) => keyOf(`id-${index}`));
  expect([lengthOf(first), first.memos.length]).toEqual([4, 0]);
  for (let use = 0; use < 1000; use++) lengthOf(first);
  expect(computed).toBeLessThan(100);
});
