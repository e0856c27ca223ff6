import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseConfig } from '../../../lambda/config/load.ts';
import { cliFolder } from '../../support/cli.ts';

const parse = (alert) => parseConfig({ alerts: { mine: { notify: { slack: 'url' }, ...alert } } }).alerts[0];

test('an alert needs only a threshold and a channel', () => {
  expect(parse({ above: 3 })).toMatchObject({ name: 'mine', windowMs: 300_000, everyMs: 60_000, lagMs: 120_000 });
  expect(parse({ absent: true, window: '1d' }).everyMs).toBe(48 * 60_000);
  expect(parse({ query: 'a', outOf: 'b', above: '2.5 %' }).trigger).toMatchObject({ on: 'ratio', abovePercent: 2.5 });
});

test.each([
  [{ query: 'x' }, 'above: missing: say when to fire'],
  [{ above: '5%' }, 'with outOf a percentage'],
  [{ above: 0.05, outOf: 'x' }, 'a percentage such as 5%'],
  [{ above: 5, outOf: 'x' }, 'a percentage such as 5%'],
  [{ above: 1, absent: true }, 'leave out absent'],
  [{ above: 1, minimum: 5 }, 'it goes with outOf'],
  [{ above: 1, throttle: '5m' }, 'it goes with match'],
  [{ above: 1, every: '10m' }, 'at most the window'],
  [{ above: 1, window: '30s' }, 'whole minutes'],
  [{ above: 1, by: 'message' }, 'a field that holds whole values'],
  [{ above: 1, by: 'tenant' }, 'use app.tenant'],
  [{ match: { fields: { message: 'x' } }, query: 'x' }, 'leave out match'],
  [{ match: {} }, 'give fields or a source'],
  [{ above: 1, notify: {} }, 'give sns, slack or webhook'],
  [{ above: 1, notify: { sns: 'on-call' } }, 'the ARN of a standard topic'],
])('refuses %j', (alert, advice) => {
  expect(() => parse(alert)).toThrow(advice);
});

test("check finds a bad query in a team's file, and does not repeat an address that was pasted", async () => {
  const { code, stderr } = await cliFolder({
    'logferry.yaml':
      'include: team.yaml\nalerts:\n  ours: {absent: true, notify: {slack: "https://hooks.example/T0/hush"}}\n',
    'team.yaml': 'alerts:\n  theirs:\n    above: 1\n    query: level:error\n    notify: {slack: url}\n',
  }).logferry(['check']);
  expect(code).toBe(1);
  expect(stderr).toMatch(/team\.yaml:4: alerts\.theirs\.query .*use log\.level/);
  expect(stderr).toMatch(/logferry\.yaml:3: .*Secrets Manager secret, not its value/);
  expect(stderr).not.toContain('hush');
});

test('check accepts the examples in the manual', async () => {
  const [, yaml] = /```yaml\n(.*?)```/s.exec(readFileSync('docs/alerts.md', 'utf8'));
  expect((await cliFolder({ 'logferry.yaml': yaml }).logferry(['check'])).stdout).toContain('is valid. Alerts: 4.');
});
