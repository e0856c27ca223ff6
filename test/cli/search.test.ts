import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { beforeAll, expect, onTestFinished, test } from 'vitest';
import { Logs, repeat } from '../cluster/search/logs.ts';
import { clusterForSuite } from '../rig/fixtures.ts';
import { until } from '../rig/until.ts';
import { cliFolder } from '../support/cli.ts';

const scratch = clusterForSuite();
const logs = new Logs(scratch);
const STACK = `TypeError: no card\n${repeat(60, (n) => `    at step${n} (/app/pay.js:${n}:1)`).join('\n')}`;
const CONFIG = `
indices: {prefix: ${scratch.prefix}}
alerts:
  errors: {project: shop, query: 'log.level:error', above: 0, lag: 1m, notify: {slack: url}}
  fatal: {match: {fields: {log.level: fatal}}, by: service.name, notify: {slack: url}}
  quiet: {query: nowhere, above: 0, notify: {slack: url}}
  broken: {query: 'source.ip:nonsense', above: 0, notify: {slack: url}}
`;

const run = (args, env) => cliFolder({ 'logferry.yaml': CONFIG }).logferry([...args, '-e', scratch.url], { env });

beforeAll(async () => {
  await logs.write('shop', [
    { time: 0, level: 'info', msg: 'order placed \x1b]0;title\x07', user: 'u1' },
    { time: 1, level: 'error', msg: 'order failed', err: { type: 'TypeError', stack: STACK } },
    { time: 2, level: 'fatal', msg: 'giving up' },
  ]);
  await logs.write('mail', [{ time: 1.5, level: 'error', msg: 'order mail bounced' }]);
});

test('search prints plain lines with whole stack traces when piped', async () => {
  expect(await run(['search', 'order', '--project', 'shop'])).toEqual({
    code: 0,
    stdout: [
      '2026-03-01T12:00:00.000Z INFO  shop order placed \\u001b]0;title\\u0007 app.user=u1',
      '2026-03-01T12:01:00.000Z ERROR shop order failed',
      `${STACK.replace(/^/gm, '    ')}\n`,
    ].join('\n'),
    stderr: '2 matches\n',
  });
});

test('search colours its lines where colours are taken', async () => {
  const { stdout } = await run(['search', 'bounced'], { FORCE_COLOR: '1', NO_COLOR: undefined });
  expect(stdout).toContain('\x1b[31mERROR\x1b[39m');
});

test('search narrows by level, time, fields and limit', async () => {
  const worse = await run(['search', '--level', 'ERROR', '--fields', 'message', '--json', '--limit', '2']);
  expect(worse.stdout.trim().split('\n').map(JSON.parse)).toEqual([
    { '@timestamp': '2026-03-01T12:01:30.000Z', message: 'order mail bounced' },
    { '@timestamp': '2026-03-01T12:02:00.000Z', message: 'giving up' },
  ]);
  expect(worse.stderr).toContain('3 matches; showing the newest 2');
  const between = await run([
    'search',
    '--since',
    '2026-03-01T12:01',
    '--until',
    '2026-03-01 13:01:30+01:00',
    '-f',
    'message',
  ]);
  expect(between.stdout).toBe('2026-03-01T12:01:00.000Z\torder failed\n');
  expect(await run(['search', '--since', '15m'])).toEqual({ code: 0, stdout: '', stderr: '0 matches\n' });
});

test.each([
  [['search', 'level:error'], 'use log.level'],
  [['search', '--since', 'lately'], 'Use a duration such as 15m'],
  [['tail', 'http.response.status_code:teapot'], 'a field holds numbers'],
])('%j gets the cause', async (args, cause) => {
  const { code, stdout, stderr } = await run(args);
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr.trimEnd().split('\n')).toEqual([expect.stringContaining(cause)]);
});

test('alerts test shows when each would have fired, and fails for a query that fails', async () => {
  const { code, stdout, stderr } = await run(['alerts', 'test', '--since', '2026-03-01', '--until', '2026-03-02']);
  expect(stdout).toBe(`
errors would have fired once
fired                 resolved              why
2026-03-01T12:03:00Z  2026-03-01T12:08:00Z  1 matching event in 5m; the limit is 0

fatal would have fired once
fired                 resolved              service.name  why
2026-03-01T12:02:00Z  2026-03-01T12:17:00Z  shop          1 matching event

quiet would not have fired
`);
  expect(stderr).toMatch(/broken failed: .*'nonsense' is not an IP/);
  expect(code).toBe(1);
});

test('tail prints the last events, then a late one as it arrives', async () => {
  await logs.write('jobs', [
    { time: 5, msg: 'first' },
    { time: 6, msg: 'second' },
  ]);
  const config = cliFolder({ 'logferry.yaml': CONFIG }).path('logferry.yaml');
  const args = ['tail', '-p', 'jobs', '-n', '1', '-f', 'message', '-c', config, '-e', scratch.url];
  const child = spawn(process.execPath, ['bin/logferry.ts', ...args]);
  const ended = once(child, 'exit');
  onTestFinished(async () => void (child.kill() && (await ended)));
  let printed = '';
  child.stdout.on('data', (text) => {
    printed += text;
  });
  await until('the past', () => printed.includes('second'));
  await logs.write('jobs', [{ time: -600, msg: 'late' }]);
  await until('the late event', () => printed.includes('late'));
  expect(printed).toBe('2026-03-01T12:06:00.000Z\tsecond\n2026-03-01T02:00:00.000Z\tlate\n');
});
