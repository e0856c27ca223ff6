import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { handlerDirectory } from '../../lib/bundle.ts';

const handlers = readdirSync(new URL('../../lambda/handlers', import.meta.url)).map((file) => file.replace('.ts', ''));

test.each(handlers)('%s loads no CommonJS module by import(), which would have no named exports', (handler) => {
  const directory = handlerDirectory(handler);
  const isDefaultOnly = (file) => /export default require_\w+\(\)/.test(readFileSync(join(directory, file), 'utf8'));
  expect(readdirSync(directory).filter(isDefaultOnly)).toEqual([]);
});

test('the consumer starts without the SDK, the config schema, the pattern engine and the built-in modules that are slow to import', () => {
  const directory = handlerDirectory('consumer');
  const loaded = new Set(['./index.mjs']);
  let code = '';
  for (const name of loaded) {
    const text = name.startsWith('./') ? readFileSync(join(directory, name), 'utf8') : '';
    for (const [, imported] of text.matchAll(/(?:from|import)"((?:\.\/|node:)[^"]+)"/g)) loaded.add(imported);
    code += text;
  }
  expect([...loaded].filter((name) => /^node:(?:util|http)$/.test(name))).toEqual([]);
  expect(code.includes('export const handler=(function(){')).toBe(true);
  // One wider character would make V8 hold all of the code in two bytes a character.
  expect(/.{0,40}[\u0100-\uffff]/.exec(code)?.[0]).toBeUndefined();
  // Any import of a schema brings in more of zod than `zod/mini`.
  expect(code.includes('"ZodString"')).toBe(false);
  // The SDK, re2js, the whole of zod or the OpenSearch client's API would each add 200 KB or more.
  expect(code.length).toBeLessThan(800_000);
});
