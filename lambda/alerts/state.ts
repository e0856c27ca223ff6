import type { Alert, Channel } from '../config/alerts.ts';
import type { GroupValue, Notice } from './notice.ts';

/** All that is remembered of an alert: a stored format. A change and its messages are written together or not at all. */
export interface AlertState {
  readonly format: 1;
  /** What `firing` was found by. It is void once that changes. */
  readonly basis: string;
  readonly firing: readonly Firing[];
  /** The end of the last window that was judged. */
  readonly judgedTo?: number | undefined;
  readonly queryFails?: boolean | undefined;
  /** Oldest first. */
  readonly outbox: readonly Letter[];
}

export interface Firing {
  readonly value: GroupValue;
  readonly since: number;
  /** For an immediate alert. */
  readonly lastSeen?: number;
}

/** A message that one channel has yet to take. */
export interface Letter {
  readonly channel: string;
  readonly notice: Notice;
  readonly postedAt: number;
  /** Until then, one run is sending it. */
  readonly claimedUntil?: number | undefined;
}

/** Kept outside the cluster, so that the cluster's own failure can be reported, and just once. */
export interface StateStorage {
  read(name: string): Promise<{ readonly value: unknown; readonly version: string } | undefined>;
  /** False if the stored version is no longer this one, where undefined means that there was none. */
  replace(name: string, version: string | undefined, value: AlertState): Promise<boolean>;
}

export async function readState(storage: StateStorage, alert: Alert): Promise<AlertState> {
  return stateIn(await storage.read(alert.name), alert);
}

/** Applies `change` until no other writer comes between. False if it returned undefined, which writes nothing. */
export async function changeState(
  storage: StateStorage,
  alert: Alert,
  change: (state: AlertState) => AlertState | undefined,
): Promise<boolean> {
  for (;;) {
    const stored = await storage.read(alert.name);
    const next = change(stateIn(stored, alert));
    if (!next) return false;
    if (await storage.replace(alert.name, stored?.version, next)) return true;
  }
}

export function channelKey({ type, target }: Channel): string {
  return `${type} ${target}`;
}

export function withNotices(state: AlertState, alert: Alert, notices: readonly Notice[], now: number): AlertState {
  const letters = notices.flatMap((notice) =>
    alert.channels.map((channel) => ({ channel: channelKey(channel), notice, postedAt: now })),
  );
  return { ...state, outbox: [...state.outbox, ...letters] };
}

function stateIn(stored: { readonly value: unknown } | undefined, alert: Alert): AlertState {
  const basis = `${alert.kind === 'scheduled' ? alert.trigger.on : 'match'} ${alert.by ?? ''}`;
  const state = (stored?.value ?? { format: 1, outbox: [] }) as AlertState;
  if (state.format !== 1) throw new Error(`its state has format ${state.format}: upgrade logferry to read it`);
  const channels = alert.channels.map(channelKey);
  const outbox = state.outbox.filter(({ channel }) => channels.includes(channel));
  return state.basis === basis ? { ...state, outbox } : { format: 1, basis, firing: [], outbox };
}
