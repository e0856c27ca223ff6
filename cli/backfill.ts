import { createHash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { functionCaller } from '../lambda/aws/invoke.ts';
import {
  type BackfillProgress,
  type BackfillRequest,
  backfillReplySchema,
} from '../lambda/backfill/backfill-protocol.ts';
import { parseSize } from '../lambda/config/units.ts';
import { checkWindow, collect, parseMoment } from './support/arguments.ts';
import { type ConfigOptions, configFrom, configOption } from './support/config.ts';
import { showProgress } from './support/progress.ts';
import { type StackOptions, stackFrom, stackOption } from './support/stack.ts';
import { formatBytes } from './support/table.ts';
import { countOf, printable, printJson } from './support/terminal.ts';

const DEFAULT_RATE = '10MB';
/** Each step queues this many seconds' worth, and the next waits until they have passed. */
const STEP_SECONDS = 2;
const LOG_EVERY_MS = 30_000;

interface Moment {
  readonly typed: string;
  readonly time: number;
}

interface BackfillOptions extends ConfigOptions, StackOptions {
  readonly logGroup?: string[];
  readonly since?: Moment;
  readonly until?: Moment;
  readonly rate: number;
  readonly dryRun?: boolean;
  readonly restart?: boolean;
  readonly json?: boolean;
}

export function define(command: Command): void {
  const moment = (typed: string): Moment => ({ typed, time: parseMoment(typed) });
  const rate = new Option('--rate <size>', 'the most to queue in a second, as stored').argParser(parseRate);
  command
    .argument('[s3-url]', 'the objects under s3://bucket/prefix')
    .option(
      '-g, --log-group <glob>',
      'the log groups that match, where * stands for any text; may be repeated',
      collect,
    )
    .option('-s, --since <time>', 'from a time such as 2027-01-04T09:00 (UTC), or 7d ago (default: the start)', moment)
    .option('-u, --until <time>', 'up to just before a time, in the same forms (default: now)', moment)
    .addOption(rate.default(parseRate(DEFAULT_RATE), DEFAULT_RATE))
    .option('--dry-run', 'count what would be queued')
    .option('--restart', 'start over, rather than go on from where the same command stopped')
    .option('--json', 'print the result as JSON')
    .addOption(stackOption())
    .addOption(configOption())
    .action(backfill);
}

async function backfill(url: string | undefined, options: BackfillOptions): Promise<void> {
  const request = requestFrom(url, options);
  const stack = await stackFrom(options, configFrom(options));
  const progress = await runSteps(functionCaller(stack.output('PollerFunction')), request, options.rate);
  const { since, until, count, bytes, groups, skipped } = progress;
  if (groups?.found === skipped.length) process.exitCode = 1;
  if (options.json) {
    const counted = groups ? { events: count, logGroups: groups.found - skipped.length, skipped } : { objects: count };
    return printJson({ dryRun: request.dryRun, since: isoTime(since), until: isoTime(until), ...counted, bytes });
  }
  for (const { logGroup, reason } of skipped) note(`Skipped ${logGroup}: ${reason}`);
  const verb = request.dryRun ? 'Would queue' : 'Queued';
  const from = groups ? ` from ${countOf(groups.found - skipped.length, 'log group')}` : '';
  process.stdout.write(`${verb} ${amountOf(progress)}${from}, ${windowOf(progress)}.\n`);
}

function requestFrom(url: string | undefined, options: BackfillOptions): BackfillRequest {
  const { logGroup: logGroups, since, until, rate, dryRun = false, restart = false } = options;
  if (url !== undefined && logGroups)
    throw new Error('give s3://bucket/prefix or --log-group, with its glob in quotes');
  const target = logGroups ? { logGroups } : parseS3Url(url ?? '');
  const window = { since: since?.time ?? 0, until: until?.time ?? Date.now() };
  checkWindow(window.since, window.until);
  const id = createHash('sha256')
    .update(JSON.stringify([target, since?.typed, until?.typed, dryRun]))
    .digest('hex');
  const stepBytes = dryRun ? Number.MAX_SAFE_INTEGER : rate * STEP_SECONDS;
  return { backfill: 1, id, target, ...window, dryRun, restart, stepBytes };
}

async function runSteps(
  callPoller: (request: BackfillRequest) => Promise<unknown>,
  request: BackfillRequest,
  bytesPerSecond: number,
): Promise<BackfillProgress> {
  let line = 'starting';
  let loggedAt = Date.now();
  const stopProgress = showProgress(() => line);
  try {
    for (let isFirst = true; ; isFirst = false) {
      const startedAt = Date.now();
      const reply = backfillReplySchema.parse(await callPoller({ ...request, restart: isFirst && request.restart }));
      if ('error' in reply) throw new Error(`${reply.error}${isFirst ? '' : '\nRun the same command again to go on.'}`);
      const { progress, stepBytes } = reply;
      if (isFirst && progress.steps > 1) note(`Going on from an earlier run, ${windowOf(progress)} (see --restart).`);
      if (progress.done) return progress;

      const { groups, at = '' } = progress;
      line = printable(
        `${amountOf(progress)}${groups ? `, group ${groups.finished + 1} of ${groups.found}` : ''} ${at}`,
      );
      if (!process.stderr.isTTY && (isFirst || Date.now() - loggedAt >= LOG_EVERY_MS)) {
        note(line);
        loggedAt = Date.now();
      }
      if (!request.dryRun) await sleep(Math.max(0, startedAt + (stepBytes / bytesPerSecond) * 1000 - Date.now()));
    }
  } finally {
    stopProgress();
  }
}

function parseS3Url(url: string): { bucket: string; prefix: string } {
  const [, bucket, prefix = ''] = /^s3:\/\/([^/]+)(?:\/(.*?)\*?)?$/is.exec(url) ?? [];
  if (!bucket) throw new Error('name what to ship: s3://bucket/prefix, or --log-group GLOB');
  if (prefix.includes('*')) throw new Error('a prefix takes no wildcards: give the part of the key before the first *');
  return { bucket, prefix };
}

function parseRate(text: string): number {
  const bytes = parseSize(text.replace(/\/s$/i, ''));
  if (!bytes) throw new InvalidArgumentError('Use a size such as 500KB or 50MB.');
  return bytes;
}

function amountOf({ count, bytes, groups }: BackfillProgress): string {
  return `${countOf(count, groups ? 'event' : 'object')} (${formatBytes(bytes)})`;
}

function windowOf({ since, until }: BackfillProgress): string {
  return `${since > 0 ? `from ${isoTime(since)} to` : 'up to'} ${isoTime(until)}`;
}

function isoTime(time: number): string {
  return new Date(time).toISOString();
}

function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
