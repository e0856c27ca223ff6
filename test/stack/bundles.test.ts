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
