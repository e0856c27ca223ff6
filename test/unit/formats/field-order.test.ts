import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { CATALOG } from '../../../lambda/documents/catalog.ts';
import { LogEvent } from '../../../lambda/events/event.ts';
import { emptyOrder } from '../../../lambda/events/field-order.ts';
import { wholeRecord } from '../../../lambda/records/record.ts';

it('gives the latest value of each field, also after more orders than are remembered', async () => {
  const firstEmpty = emptyOrder();
  const fields = fc.array(fc.constantFrom(...CATALOG), { maxLength: 120, size: 'max' });
  await fc.assert(
    fc.property(fields, (set) => {
      const event = new LogEvent(wholeRecord('', 0, 0));
      for (const [index, field] of set.entries()) event.put(field, index);
      expect(event.fields.map(({ slot }) => slot)).toEqual(set.map(({ slot }) => slot));
      expect(CATALOG.map((field) => event.get(field) ?? -1)).toEqual(CATALOG.map((field) => set.lastIndexOf(field)));
      if (set.length > 0) event.remove(set[0]);
      expect(CATALOG.map((field) => event.has(field))).toEqual(
        CATALOG.map((field) => field !== set[0] && set.includes(field)),
      );
    }),
    { seed: 3, numRuns: 600 },
  );
  expect(emptyOrder() === firstEmpty).toBe(false);
});
