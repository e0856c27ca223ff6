import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { OLDEST_NODE } from '../../cli/node-version.mjs';
import { installNode } from '../../scripts/tools.mjs';
import { clusterForTest } from '../rig/fixtures.ts';
import { project, ROOT, snapshot, userWith } from './installs.ts';

const PEERS = ['aws-cdk-lib', 'constructs'];
const APP = `
const app = new App({ outdir: 'cdk.out' });
const stack = new Stack(app, 'Logs');
const pipeline = new LogPipeline(stack, 'Pipeline', {
  destination: { endpoint: 'https://search.example.com' },
  logGroups: { include: '/aws/lambda/*' },
  collector: { senders: { shop: { secret: 'shop-token' } } },
  consumer: { timeout: Duration.minutes(2) },
});
pipeline.metricIndexed().createAlarm(stack, 'Busy', { threshold: 1, evaluationPeriods: 1 });
app.synth();
`;
const IMPORTS = "import { App, Duration, Stack } from 'aws-cdk-lib';\nimport { LogPipeline } from 'logferry';";
const FILES = {
  'app.log': '{"level":"warn","msg":"disk is low"}\n{"level":"info","msg":"all clear"}\n',
  'app.mjs': IMPORTS + APP,
  // As `cdk init` sets a project up.
  'app.cjs': `const { App, Duration, Stack } = require('aws-cdk-lib');\nconst { LogPipeline } = require('logferry');${APP}`,
  'typed.ts': `${IMPORTS}${APP}
// @ts-expect-error
new LogPipeline(stack, 'Wrong', { consumer: { batchSize: 'many' } });
// @ts-expect-error
pipeline.alarms['no-such-alarm'];`,
};

const scratch = mkdtempSync(join(tmpdir(), 'logferry-package-'));
const packed = project(join(scratch, 'packed'), FILES);
const cloned = project(join(scratch, 'cloned'), FILES);
const users = {};
afterAll(() => rmSync(scratch, { recursive: true }));

beforeAll(async () => {
  users.oldest = userWith(await installNode(OLDEST_NODE), scratch);
  users.current = userWith(process.execPath, scratch);
  const source = snapshot(join(scratch, 'source'));
  symlinkSync(join(ROOT, 'node_modules'), join(source, 'node_modules'));
  await users.current(source, 'npm', 'pack', '--pack-destination', scratch);
  const tarball = readdirSync(scratch).find((name) => name.endsWith('.tgz'));
  await users.current(packed, 'npm', 'install', join(scratch, tarball));
  // Built under the oldest supported Node, and with no CDK beside it, which the CLI must not need.
  await users.oldest(cloned, 'npm', 'install', '--omit=peer', `git+file://${source}`);
}, 900_000);

test('an install brings only zod and the peers, and neither sources nor tests', () => {
  const packages = readdirSync(join(cloned, 'node_modules')).filter((name) => !/^[.@]/.test(name));
  expect(packages).toEqual(['logferry', 'zod']);
  for (const peer of PEERS) expect(existsSync(join(packed, 'node_modules', peer))).toBe(true);
  const folder = join(packed, 'node_modules/logferry');
  expect(readdirSync(folder, { recursive: true }).filter((name) => /^test|(?<!\.d)\.ts$/.test(name))).toEqual([]);
  expect(readFileSync(join(folder, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(/^@aws-sdk\/client-s3 3/m);
});

test('the types accept an app and catch its mistakes', async () => {
  const options = ['--noEmit', '--strict', '--skipLibCheck', '--module', 'nodenext', '--target', 'es2022'];
  const checking = users.current(packed, 'node', join(ROOT, 'node_modules/typescript/bin/tsc'), ...options, 'typed.ts');
  expect((await checking.catch((failure) => failure)).stdout).toBe('');
});

test('every command loads on the oldest supported Node', async () => {
  const logferry = (...args) => users.oldest(cloned, 'node_modules/.bin/logferry', ...args);
  const commands = [...(await logferry('--help')).stdout.matchAll(/^ {2}(?!help)([a-z]+) /gm)].map(([, name]) => name);
  expect(commands.length).toBeGreaterThan(10);
  for (const name of commands) {
    expect(await logferry(name, '--help')).toEqual({ stdout: expect.stringContaining(`logferry ${name}`), stderr: '' });
  }
});

test('on an older Node, the command says which one it needs', async () => {
  const pretend = `--import=data:text/javascript,Object.defineProperty(process.versions,'node',{value:'26.9.1'})`;
  await expect(users.current(packed, 'node', pretend, 'node_modules/.bin/logferry', '--help')).rejects.toMatchObject({
    code: 1,
    stderr: `logferry needs Node ${OLDEST_NODE} or later, and this is 26.9.1.\n`,
  });
});

describe.each([
  { from: 'npm pack', folder: packed, node: 'current', app: 'app.mjs' },
  { from: 'a git URL', folder: cloned, node: 'oldest', app: 'app.cjs' },
])('from $from, on the $node Node', ({ folder, node, app }) => {
  test('npx logferry previews and ships', async () => {
    const logferry = (...args) => users[node](folder, 'npx', '--no', '--', 'logferry', ...args);
    expect(JSON.parse((await logferry('preview', 'app.log')).stdout.split('\n')[0]).message).toBe('disk is low');

    const cluster = clusterForTest();
    const settings = project(join(folder, 'settings'), { 'own.yaml': `indices: { prefix: ${cluster.prefix} }` });
    await logferry('ship', 'app.log', '--endpoint', cluster.url, '--config', join(settings, 'own.yaml'));
    expect(await cluster.count()).toBe(2);
  });

  test('an app synthesizes, with prebuilt handlers that load', async () => {
    for (const peer of folder === cloned ? PEERS : []) {
      symlinkSync(join(packed, 'node_modules', peer), join(cloned, 'node_modules', peer));
    }
    await users[node](folder, 'node', app);
    const { Resources } = JSON.parse(readFileSync(join(folder, 'cdk.out/Logs.template.json'), 'utf8'));
    const bundles = Object.values(Resources)
      .filter(({ Type }) => Type === 'AWS::Lambda::Function')
      .map(({ Properties }) => `./asset.${Properties.Code.S3Key.replace('.zip', '')}/index.mjs`);
    expect(bundles.length).toBeGreaterThan(7);
    const load = `for (const file of ${JSON.stringify(bundles)}) console.log(typeof (await import(file)).handler)`;
    const { stdout } = await users.current(join(folder, 'cdk.out'), 'node', '--input-type=module', '--eval', load);
    expect(stdout).toBe('function\n'.repeat(bundles.length));
  });
});
