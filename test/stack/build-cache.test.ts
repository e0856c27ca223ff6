import { mkdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cachedBuild } from '../../lib/build-cache.ts';
import { writeConfig } from '../unit/config/config-files.ts';

test('a build is reused until a source changes or goes, even with its old date', async () => {
  const source = writeConfig('first');
  await vi.waitUntil(() => Date.now() > statSync(source).ctimeMs + 20);
  const make = vi.fn((directory: string) => {
    const text = readFileSync(source);
    mkdirSync(directory);
    writeFileSync(join(directory, 'out'), text);
    return [source];
  });
  const built = () => readFileSync(join(cachedBuild(join(dirname(source), 'cache'), make), 'out'), 'utf8');
  expect([built(), built()]).toEqual(['first', 'first']);
  expect(make).toHaveBeenCalledOnce();

  // File times come from a coarser clock than Date's.
  const builtAt = Date.now();
  await vi.waitUntil(() => Date.now() > builtAt + 20);
  writeFileSync(source, 'other');
  utimesSync(source, 0, 0);
  expect(built()).toBe('other');
  rmSync(source);
  expect(built).toThrow('ENOENT');
});
