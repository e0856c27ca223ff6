import type { ScheduledAlert } from '../../config/alerts.ts';
import { headlineOf } from '../../search/headline.ts';
import type { LogStore } from '../../search/log-store.ts';
import { newestHits } from '../../search/newest.ts';
import { withValue } from '../group-query.ts';
import { bundle, MOST_SAMPLES, type Notice, noticeOf, sampleOf, shorten } from '../notice.ts';
import type { AlertServices } from '../services.ts';
import { type AlertState, changeState, type Firing, readState, withNotices } from '../state.ts';
import { type Change, judge, latestWindowEnd, lookBack } from './judge.ts';
import { scopeOf } from './scope.ts';
import { tally } from './tally.ts';

/** After a pause, this many of the windows that were missed are still judged. */
const MOST_MISSED_WINDOWS = 12;
const LONGEST_REASON = 500;

/** Judges the alert's latest window, unless another run has, and posts a message for each change. */
export async function evaluate(services: AlertServices, alert: ScheduledAlert): Promise<void> {
  const { storage } = services;
  const now = services.now();
  const end = latestWindowEnd(alert, now);
  const before = await readState(storage, alert);
  if ((before.judgedTo ?? 0) >= end) return;
  const isStillCurrent = (state: AlertState): boolean => state.judgedTo === before.judgedTo;

  let outcome: Awaited<ReturnType<typeof judgeWindows>>;
  try {
    outcome = await judgeWindows(services, alert, before, end);
  } catch (error) {
    const summary = shorten(`the alert cannot tell whether to fire: ${(error as Error).message}`, LONGEST_REASON);
    await changeState(storage, alert, (state) =>
      isStillCurrent(state) && !state.queryFails
        ? withNotices({ ...state, queryFails: true }, alert, [noticeOf(alert, 'failed', now, { summary })], now)
        : undefined,
    );
    // The engine's reason may quote a log, which the function's own log must not.
    throw new Error('its query failed: logferry alerts test shows why');
  }
  const { firing, notices } = outcome;
  await changeState(storage, alert, (state) => {
    if (!isStillCurrent(state)) return undefined;
    const recovery = state.queryFails ? [noticeOf(alert, 'recovered', now, { summary: 'its query works again' })] : [];
    return withNotices(
      { ...state, firing, judgedTo: end, queryFails: undefined },
      alert,
      [...recovery, ...notices],
      now,
    );
  });
}

async function judgeWindows(
  services: AlertServices,
  alert: ScheduledAlert,
  state: AlertState,
  latest: number,
): Promise<{ firing: readonly Firing[]; notices: Notice[] }> {
  const store = await services.logs();
  const notices: Notice[] = [];
  let { firing } = state;
  for (const end of windowEnds(alert, state.judgedTo ?? latest, latest)) {
    const rows = await tally(store, alert, { from: end - alert.windowMs, to: end });
    const earlier = lookBack(alert, end, state.judgedTo);
    const expected = earlier ? (await tally(store, alert, earlier)).map(({ value }) => value) : [];
    const verdict = judge(alert, firing, { end, counts: new Map(rows.map((row) => [row.value, row])), expected });
    for (const [status, changes] of [
      ['resolved', verdict.resolved],
      ['firing', verdict.fired],
    ] as const) {
      for (const together of bundle(changes))
        notices.push(await describe(services, store, alert, status, end, together));
    }
    firing = verdict.firing;
  }
  return { firing, notices };
}

/** Enough windows to cover all the time since the last one. An absence that is over is no news. */
function windowEnds({ trigger, windowMs }: ScheduledAlert, judgedTo: number, latest: number): number[] {
  const count =
    trigger.on === 'absence' ? 1 : Math.min(1 + MOST_MISSED_WINDOWS, Math.ceil((latest - judgedTo) / windowMs));
  return Array.from({ length: Math.max(1, count) }, (_, back) => latest - back * windowMs).reverse();
}

async function describe(
  services: AlertServices,
  store: LogStore,
  alert: ScheduledAlert,
  status: 'firing' | 'resolved',
  end: number,
  changes: readonly [Change, ...Change[]],
): Promise<Notice> {
  const { query, windowMs, trigger } = alert;
  const [first] = changes;
  // An empty window has nothing to show, so show how the one before ended.
  const windows = trigger.on === 'absence' && status === 'firing' ? 2 : 1;
  const period = { from: end - windows * windowMs, to: end };
  const selection = { queries: [query, ...scopeOf(alert), withValue(alert, first.value)], ...period };
  const samples: string[] = [];
  for await (const hits of newestHits(store, selection, MOST_SAMPLES)) {
    samples.push(...hits.map(({ _source }) => sampleOf(headlineOf(_source))));
  }
  return noticeOf(alert, status, end, {
    values: changes.map(({ value }) => value),
    summary: changes.length > 1 ? `${changes.length} values at once. For the first, ${first.summary}` : first.summary,
    samples,
    link: services.linkTo(changes.length > 1 ? { ...selection, queries: [query, ...scopeOf(alert)] } : selection),
  });
}
