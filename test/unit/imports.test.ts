import { globSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));
const STAGES = /^lambda\/(?:envelope|bytes|records|json|events|rules|documents|bulk|pipeline|indices|cluster)\//;
const CDK = /^(?:aws-cdk-lib|constructs|cdk-nag)\b/;

const files = globSync('{bin,lib,cli,lambda}/**/*.ts', { cwd: ROOT }).map((path) => {
  const text = readFileSync(join(ROOT, path), 'utf8');
  const names = [...text.matchAll(/(?:\bfrom |\bimport[ (])'([^']+)'/g)].map(([, name]) => name);
  return { path, text, imports: names.map((name) => (name.startsWith('.') ? join(dirname(path), name) : name)) };
});

test.each([
  ['shipped code', /./, /^(?:test|bench|scripts)\//],
  ['anything', /./, /^(?:bin|lambda\/handlers)\//],
  ['lambda/', /^lambda\//, /^(?:lib|cli)\//],
  ['lib/', /^lib\//, /^(?:cli\/|@aws-sdk\/)/],
  ['cli/', /^cli\//, /^(?:lib\/|@aws-sdk\/)/],
  ['run-time code', /^(?:lambda|cli)\//, CDK],
  ['lambda/ outside aws/', /^lambda\/(?!aws\/)/, /^@aws-sdk\//],
  ['a stage', STAGES, /^lambda\/(?:aws|consumer)\//],
])('%s (%s) imports nothing like %s', (_name, importer, forbidden) => {
  const checked = files.filter(({ path }) => importer.test(path));
  expect(checked.length).toBeGreaterThan(0);
  const found = checked.flatMap(({ path, imports }) =>
    imports.filter((name) => forbidden.test(name)).map((name) => `${path} > ${name}`),
  );
  expect(found).toEqual([]);
});

test('stages do not read the environment', () => {
  expect(
    files.filter(({ path, text }) => STAGES.test(path) && text.includes('process.env')).map(({ path }) => path),
  ).toEqual([]);
});
