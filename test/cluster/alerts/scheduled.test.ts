import { beforeAll, expect, test } from 'vitest';
import { backtestImmediate } from '../../../lambda/alerts/immediate/backtest.ts';
import { backtestScheduled } from '../../../lambda/alerts/scheduled/backtest.ts';
import { CANARY_PROJECT } from '../../../lambda/canary/identity.ts';
import { LogStore } from '../../../lambda/search/log-store.ts';
import { clusterForSuite } from '../../rig/fixtures.ts';
import { AlertDesk } from '../../support/alerts.ts';
import { Logs, MINUTE, NOON, repeat } from '../search/logs.ts';

const logs = new Logs(clusterForSuite(), { projects: { big: { ownIndex: true } } });
const at = (minute) => NOON + minute * MINUTE;
const minuteOf = (time) => (time - NOON) / MINUTE;
const ERRORS = { project: 'shop', query: 'log.level:error', above: 3 };
const FAILING = {
  project: ['shop', 'big'],
  query: 'event.outcome:failure',
  outOf: '_exists_:http.response.status_code',
  above: '10%',
  by: 'service.name',
};

/** Minutes 0 to 19. Half of the shop's requests fail in minutes 8 and 9; the big service has more failures, of far more. */
beforeAll(async () => {
  const request = (time, fails, tenant) => ({
    time,
    msg: 'request',
    status: fails ? 500 : 200,
    level: fails ? 'error' : 'info',
    tenant,
  });
  const failsInShop = (n) => n >= 32 && n < 40 && n % 2 === 0;
  await logs.write(
    'shop',
    repeat(80, (n) => request(n / 4, failsInShop(n), n === 38 ? undefined : '__proto__')),
  );
  await logs.write(
    'big',
    repeat(2000, (n) => request(n / 100, n % 50 === 0)),
  );
  await logs.write(
    'cron',
    [0, 2, 4, 14, 16, 18].map((time) => ({ time, msg: 'beat', job: 'nightly' })),
  );
  await logs.write(
    'cron',
    repeat(20, (time) => ({ time, msg: 'beat', job: 'steady' })),
  );
  await logs.write(
    'fleet',
    repeat(5200, (n) => ({ time: 1, msg: 'down', node: `n${n}` })),
  );
});

/** Runs the alert twice at once each minute, and checks that `alerts test` tells the same. */
async function history(alert) {
  const desk = new AlertDesk({ alert }, logs);
  const events = [];
  for (let minute = 3; minute <= 21; minute++) {
    await Promise.all([desk.runAt(at(minute) + 5000), desk.runAt(at(minute) + 5000)]);
    events.push(
      ...desk.sent
        .splice(0)
        .map((notice) => ({ ...notice, text: [minute, notice.status, ...notice.values.map(String)].join(' ') })),
    );
  }
  const episodes = await backtestScheduled(logs.store, desk.alerts[0], at(3), at(21));
  const told = episodes.flatMap(({ value, firedAt, resolvedAt }) =>
    [
      [firedAt, 'firing'],
      [resolvedAt, 'resolved'],
    ]
      .filter(([time]) => time)
      .map(([time, status]) => [minuteOf(time), status, ...(alert.by ? [String(value)] : [])].join(' ')),
  );
  const texts = events.map(({ text }) => text);
  expect(told.sort()).toEqual(texts.toSorted());
  return { texts, events };
}

test('a count fires above its limit, for a window that ends a lag ago, with samples and a link', async () => {
  const { texts, events } = await history(ERRORS);
  expect(texts).toEqual(['12 firing', '16 resolved']);
  expect(events[0]).toMatchObject({
    summary: '4 matching events in 5m; the limit is 3',
    link: 'https://kibana.example/(log.level:error) AND (service.name:"shop")',
    samples: ['12:08:30', '12:09:00', '12:09:30'].map((time) =>
      expect.stringContaining(`${time}.000Z ERROR shop request`),
    ),
  });
  expect((await history({ ...ERRORS, above: 4 })).texts).toEqual([]);
});

test("a ratio sets each value's failures against its own requests", async () => {
  const { texts, events } = await history(FAILING);
  expect(texts).toEqual(['12 firing shop', '16 resolved shop']);
  expect(events[0].summary).toBe('20% (4 of 20) in 5m; the limit is 10%');
  expect((await history({ ...FAILING, minimum: 21 })).texts).toEqual([]);
});

test('events that lack the field count as a value of their own, also where an index lacks it', async () => {
  const { texts, events } = await history({
    query: 'log.level:error service.name:shop',
    above: 0,
    by: 'app.tenant',
    window: '3m',
    every: '2m',
  });
  expect(texts).toEqual(['12 firing __proto__', '12 firing null', '16 resolved __proto__', '16 resolved null']);
  expect(events[1].samples).toEqual([expect.stringContaining('12:09:30')]);
});

test('absence fires until the events come back, overall or for a value that was seen', async () => {
  const overall = await history({ query: 'app.job:nightly', absent: true, window: '3m' });
  expect(overall.texts).toEqual(['10 firing', '17 resolved']);
  const each = await history({ project: 'cron', absent: true, window: '3m', by: 'app.job' });
  expect(each.texts).toEqual(['10 firing nightly', '17 resolved nightly']);
  expect(each.events[0].samples.at(-1)).toContain('12:04:00');
});

test("the canary's lines hide no absence", async () => {
  await logs.write(CANARY_PROJECT, [{ time: 100, msg: 'canary' }]);
  const desk = new AlertDesk({ all: { absent: true }, canary: { absent: true, project: CANARY_PROJECT } }, logs);
  await desk.runAt(at(104));
  expect(desk.sent).toMatchObject([{ alert: 'all', status: 'firing', samples: [] }]);
});

test('thousands of values at once are all counted, and make one message', async () => {
  const desk = new AlertDesk({ down: { project: 'fleet', above: 0, by: 'app.node' } }, logs);
  await desk.runAt(at(4));
  expect(desk.sent).toMatchObject([{ status: 'firing', summary: expect.stringContaining('5200 values at once') }]);
});

test('a burst between two runs that are far apart is still reported', async () => {
  const desk = new AlertDesk({ ERRORS }, logs);
  await desk.runAt(at(3));
  await desk.runAt(at(32));
  expect(desk.take()).toEqual(['firing', 'resolved']);
});

test('a query that fails is reported once, resolves nothing and stops no other alert', async () => {
  let partial = false;
  const send = async (request) => {
    const reply = await logs.cluster.send(request);
    return partial ? { ...reply, body: { ...reply.body, timed_out: true } } : reply;
  };
  const broken = { query: 'source.ip:nonsense', absent: true, notify: { webhook: 'other' } };
  const desk = new AlertDesk({ broken, ERRORS }, { store: new LogStore({ send }, logs.config) });
  await expect(desk.runAt(at(12))).rejects.toThrow('alert broken: its query failed');
  expect(desk.sent.find(({ alert }) => alert === 'broken').summary).toContain("'nonsense' is not an IP");
  partial = true;
  for (const minute of [17, 18]) await expect(desk.runAt(at(minute))).rejects.toThrow('alert ERRORS');
  expect(desk.take()).toEqual(['firing', 'failed']);
  partial = false;
  await expect(desk.runAt(at(19))).rejects.toThrow(/^alert broken: [^\n]*$/);
  expect(desk.take()).toEqual(['recovered', 'resolved']);
  expect(desk.take('other')).toEqual(['failed']);
});

test('an immediate alert is tried with its own conditions, which no query could express', async () => {
  const match = { key: '{team}/*', fields: { job: { matches: '^night' }, message: { not: { contains: 'x' } } } };
  const status = { fields: { 'http.response.status_code': { gt: 499 }, 'app.tenant': { exists: true } } };
  const [beats, failures] = new AlertDesk({ beats: { match, throttle: '5m' }, failures: { match: status } }).alerts;
  expect(await backtestImmediate(logs.store, beats, at(0), at(20))).toEqual([
    { value: null, firedAt: at(0), resolvedAt: at(9), summary: '3 matching events' },
    { value: null, firedAt: at(14), resolvedAt: undefined, summary: '3 matching events' },
  ]);
  expect(await backtestImmediate(logs.store, failures, at(0), at(20))).toMatchObject([
    { firedAt: at(8), summary: '3 matching events' },
  ]);
});
