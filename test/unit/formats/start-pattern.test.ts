import { expect, it } from 'vitest';
import { read } from './reading.ts';

it('joins every line up to the next that a start pattern accepts', () => {
  const file = 'left over\nBEGIN one\n{"a":1}\n\nINFO inside\nBEGIN two\n';
  const events = read({ file, settings: { startsEvent: (line) => line.startsWith('BEGIN') } });
  expect(events.map((event) => event.message)).toEqual(['left over', 'BEGIN one\n{"a":1}\n\nINFO inside', 'BEGIN two']);
});

it('parses JSON that a start pattern put together again', () => {
  const delivery = ['{', '"msg": "pretty"', '}', '{"msg":"whole"}'];
  const events = read({ delivery, settings: { startsEvent: (line) => line.startsWith('{') } });
  expect(events.map((event) => event.message)).toEqual(['pretty', 'whole']);
});
