import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { createContext } from '../../../lambda/events/format.ts';
import { parseCommonLine, textLog } from '../../../lambda/events/formats/text-log.ts';
import { flatten } from './reading.ts';

const WORDS = ['[w-1]', 'shop.Cart', 'OrderStore', '-', ':', '|', 'saved', 'a=1', '{"n":1}', '7', '---', 'ERROR', ''];

it('reads the commonest layouts as the general patterns do', () => {
  const context = createContext('Europe/Paris', false);
  const lines = fc.tuple(
    fc.constantFrom('2026-03-09T18:00:00.123Z', '2026-03-09 18:00:00,5', '2026-03-09 18:00:00', '2026-13-09 18:00:00'),
    fc.constantFrom('INFO', ' WARN', 'ERROR ', 'DEBUG [w-1] shop.Cart -'),
    fc.array(fc.constantFrom(...WORDS), { maxLength: 5 }),
  );
  let compared = 0;
  const same = (parts: [string, string, string[]]) => {
    const line = parts.flat().join(' ');
    const quick = parseCommonLine(line, context);
    const general = textLog.line?.parse(line, context);
    if (!quick) return;
    compared++;
    expect(flatten(quick)).toEqual(general && flatten(general));
  };
  fc.assert(fc.property(lines, same), { seed: 6, numRuns: 3000 });
  expect(compared).toBeGreaterThan(300);
});
