import { describe, expect, it } from 'vitest';
import { CATALOG } from '../../../lambda/documents/catalog.ts';
import { FORMAT_NAMES } from '../../../lambda/events/formats/registry.ts';
import { CASES, read } from './reading.ts';

describe.each(Object.entries(CASES))('%s', (_file, cases) => {
  it.each(cases)('$name', (example) => {
    const expected = example.events.map((fields) => ({ tags: null, misfits: null, ...fields }));
    const actual = read(example).map((event, index) =>
      Object.fromEntries(Object.keys(expected[index] ?? event).map((path) => [path, event[path] ?? null])),
    );
    expect(actual).toEqual(expected);
  });
});

describe('the registry', () => {
  it('has a case for every format', () => {
    const events = Object.values(CASES).flatMap((cases) => cases.flatMap(read));
    expect(new Set(events.map((event) => event['event.dataset']))).toEqual(new Set(FORMAT_NAMES));
  });

  it('defines no field inside another, and leaves most of the mapping to applications', () => {
    const paths = CATALOG.map((field) => field.path);
    expect(paths.filter((path) => paths.some((other) => other.startsWith(`${path}.`)))).toEqual([]);
    expect(paths.length).toBeLessThan(450);
  });
});
