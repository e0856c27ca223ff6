import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Stack } from 'aws-cdk-lib';
import { Queue } from 'aws-cdk-lib/aws-sqs';
import { expect, test } from 'vitest';
import { loadConfigFile } from '../../lib/index.ts';
import { writeConfig } from '../unit/config/config-files.ts';
import { newApp, synthesize, synthesizeStrictly } from './synth.ts';

const ROOT = join(import.meta.dirname, '../..');
/** Compose files and CI workflows are YAML too. */
const OTHER_YAML = /^(services|jobs):/m;

const pages = ['', 'docs'].flatMap((folder) =>
  readdirSync(join(ROOT, folder)).flatMap((name) => (name.endsWith('.md') ? join(folder, name) : [])),
);

function samplesIn(language: string) {
  return pages.flatMap((page) => {
    const text = readFileSync(join(ROOT, page), 'utf8');
    return [...text.matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, 'gms'))].map(({ 1: code, index }) => ({
      place: `${page}:${text.slice(0, index).split('\n').length}`,
      code,
    }));
  });
}

const configs = samplesIn('ya?ml').filter(({ code }) => !OTHER_YAML.test(code));
const apps = samplesIn('ts').filter(({ code }) => code.includes("from 'logferry'"));

test('the samples are found', () => {
  expect(configs.length).toBeGreaterThan(10);
  expect(apps.length).toBeGreaterThan(0);
});

test('a finding would fail these tests', () => {
  const app = newApp();
  new Queue(new Stack(app, 'Careless'), 'Queue');
  expect(() => synthesizeStrictly(app)).toThrow(/AwsSolutions-SQS|deeply equal/);
});

test.each([{ place: 'logferry.yaml', code: readFileSync(join(ROOT, 'logferry.yaml'), 'utf8') }, ...configs])(
  'the config at $place synthesizes with no finding',
  ({ code }) => {
    const { input } = loadConfigFile(writeConfig(code, { 'teams/shop.yaml': 'rules: []' }));
    expect(synthesize(input).pipeline.function('Consumer').Runtime).toBe('nodejs26.x');
  },
);

test.each(apps)('the app at $place synthesizes with no finding', async ({ code }) => {
  const source = `${code.replace("'logferry'", JSON.stringify(join(ROOT, 'lib/index.ts')))}\nexport { app };`;
  const folder = dirname(writeConfig('', { 'app.ts': source }));
  symlinkSync(join(ROOT, 'node_modules'), join(folder, 'node_modules'));
  synthesizeStrictly((await import(join(folder, 'app.ts'))).app);
});
