import { ALARMS, type AlarmKind } from '../../lambda/config/alarms.ts';
import { formatDuration } from '../../lambda/config/units.ts';
import { formatCount, printable } from '../support/terminal.ts';
import { RECENT_MS, type StatusParts, type StatusReport } from './status-report.ts';

/** A label, and the lines beside it. */
type Entry = readonly [label: string, ...lines: string[]];

const LABEL_WIDTH = 12;

export function formatStatus(report: StatusReport, now: number): string {
  const { alarms, backlog, recent, failures, logGroups, unreadable } = report;
  const entries = [
    alarms && describeAlarms(alarms),
    backlog && describeBacklog(backlog, recent?.oldestMessageSeconds),
    ...(recent ? describeRecent(recent) : []),
    failures && describeFailures(failures),
    logGroups && describeLogGroups(logGroups, now),
    ...Object.entries(unreadable).map(([part, reason]): Entry => ['Not known', `${part}: ${reason}`]),
  ].filter((entry) => entry !== undefined);
  return entries
    .flatMap(([label, ...lines]) => lines.map((line, index) => (index === 0 ? label : '').padEnd(LABEL_WIDTH) + line))
    .map((line) => `${printable(line).replaceAll('\n', ' ')}\n`)
    .join('');
}

function describeAlarms({ total, firing }: StatusParts['alarms']): Entry {
  const meanings = firing.map((name) => `  ${name}: ${ALARMS[name as AlarmKind] ?? ''}`);
  return ['Alarms', `${firing.length || 'none'} of ${total} firing`, ...meanings];
}

function describeBacklog({ waiting, inHand }: StatusParts['backlog'], oldestSeconds: number | undefined): Entry {
  const age = oldestSeconds && waiting + inHand > 0 ? `; the oldest is ${roughly(oldestSeconds * 1000)} old` : '';
  return ['Backlog', `${formatCount(waiting)} waiting, ${formatCount(inHand)} in hand or due for a retry${age}`];
}

function describeRecent(recent: StatusParts['recent']): Entry[] {
  const { lagMs, canarySearchableSeconds: seconds, canaryDeliveredPercent: percent } = recent;
  const lately = `in the last ${formatDuration(RECENT_MS)}`;
  const counts = (['indexed', 'retried', 'parked'] as const).map((name) => `${formatCount(recent[name])} ${name}`);
  const delivered = percent === undefined ? '' : `; ${Math.floor(percent * 10) / 10}% of an hour's lines delivered`;
  return [
    ['Events', `${counts.join(', ')} ${lately}`],
    ['Lag', lagMs === undefined ? `nothing was read ${lately}` : `${roughly(lagMs)} from source to index`],
    [
      'Canary',
      seconds === undefined ? `no run ${lately}` : `waited ${roughly(seconds * 1000)} for its line${delivered}`,
    ],
  ];
}

function describeFailures({ total, unexamined, causes }: StatusParts['failures']): Entry {
  if (total + unexamined === 0) return ['Failures', 'nothing is set aside'];
  const byCause = Object.entries(causes).map(([cause, count]) => `  ${cause}: ${formatCount(count)}`);
  const amount = `${unexamined > 0 ? 'about ' : ''}${formatCount(total + unexamined)}`;
  const rest = unexamined > 0 ? [`  not looked at: ${formatCount(unexamined)}`] : [];
  return ['Failures', `${amount} set aside: see \`logferry failures\``, ...byCause, ...rest];
}

function describeLogGroups({ sweptAt, subscribed, pending, uncovered }: StatusParts['logGroups'], now: number): Entry {
  if (sweptAt === undefined) return ['Log groups', 'not swept yet'];
  const due = pending > 0 ? `, ${formatCount(pending)} still to check` : '';
  const summary = `${formatCount(subscribed)} with a filter, ${formatCount(uncovered.length)} uncovered${due}`;
  const gaps = uncovered.map(({ name, reason, polledUpTo }) => {
    const polled = polledUpTo === undefined ? '' : ` (polled instead, up to ${roughly(now - polledUpTo)} ago)`;
    return `  ${name}: ${reason}${polled}`;
  });
  return ['Log groups', `${summary}; swept ${roughly(now - sweptAt)} ago`, ...gaps];
}

/** Whole seconds, minutes or hours. */
function roughly(ms: number): string {
  const unit = [3_600_000, 60_000].find((length) => ms >= 3 * length) ?? 1000;
  return formatDuration(Math.max(1, Math.round(ms / unit)) * unit);
}
