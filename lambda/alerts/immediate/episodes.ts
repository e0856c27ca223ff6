import { type ImmediateAlert, MINUTE_MS } from '../../config/alerts.ts';
import { formatDuration } from '../../config/units.ts';
import { withValue } from '../group-query.ts';
import { bundle, type GroupValue, noticeOf } from '../notice.ts';
import type { AlertServices } from '../services.ts';
import { changeState, withNotices } from '../state.ts';
import { roughQueries } from './matcher.ts';
import type { Sighting } from './sighting.ts';

const LINK_MARGIN_MS = 5 * MINUTE_MS;
/** Beyond this, a flood over ever new values sends no more messages until some have resolved. */
const MOST_FIRING = 100;
/** Spares concurrent consumers from all writing the same news. */
const FRESH_MS = 5000;

/** Fires for each value that is not firing yet, and keeps the others from resolving. */
export async function noteSightings(
  services: AlertServices,
  alert: ImmediateAlert,
  sightings: readonly Sighting[],
): Promise<void> {
  const now = services.now();
  const seen = new Set(sightings.map(({ value }) => value));
  await changeState(services.storage, alert, (state) => {
    const known = new Set(state.firing.map(({ value }) => value));
    const fresh = sightings.filter(({ value }) => !known.has(value)).slice(0, MOST_FIRING - known.size);
    const isOutdated = state.firing.some(({ value, lastSeen = 0 }) => seen.has(value) && lastSeen < now - FRESH_MS);
    if (fresh.length === 0 && !isOutdated) return undefined;
    const notices = bundle(fresh).map((together) => {
      const [{ eventTime, samples }] = together;
      const values = together.map(({ value }) => value);
      const summary = `an event matched; more will not be sent until none has for ${formatDuration(alert.throttleMs)}`;
      return noticeOf(alert, 'firing', now, {
        values,
        summary,
        samples,
        link: linkFor(services, alert, values, eventTime, eventTime),
      });
    });
    const firing = [
      ...state.firing.map((entry) => (seen.has(entry.value) ? { ...entry, lastSeen: now } : entry)),
      ...fresh.map(({ value, eventTime }) => ({ value, since: eventTime, lastSeen: now })),
    ];
    return withNotices({ ...state, firing }, alert, notices, now);
  });
}

export async function resolveQuiet(services: AlertServices, alert: ImmediateAlert): Promise<void> {
  const now = services.now();
  await changeState(services.storage, alert, (state) => {
    const quiet = state.firing.filter(({ lastSeen = 0 }) => now - lastSeen >= alert.throttleMs);
    if (quiet.length === 0) return undefined;
    const notices = bundle(quiet).map((together) => {
      const values = together.map(({ value }) => value);
      const summary = `no event has matched for ${formatDuration(alert.throttleMs)}`;
      return noticeOf(alert, 'resolved', now, {
        values,
        summary,
        link: linkFor(services, alert, values, together[0].since, now),
      });
    });
    return withNotices(
      { ...state, firing: state.firing.filter((entry) => !quiet.includes(entry)) },
      alert,
      notices,
      now,
    );
  });
}

function linkFor(
  services: AlertServices,
  alert: ImmediateAlert,
  values: readonly GroupValue[],
  from: number,
  to: number,
): string | undefined {
  const queries = [...roughQueries(alert), values.length === 1 ? withValue(alert, values[0] ?? null) : ''];
  return services.linkTo({ queries, from: from - LINK_MARGIN_MS, to: Math.max(from, to) + LINK_MARGIN_MS });
}
