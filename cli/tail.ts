import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { formatDuration } from '../lambda/config/units.ts';
import { LogStore } from '../lambda/search/log-store.ts';
import { Tail } from '../lambda/search/tail/tail.ts';
import { printHits } from './search/lines.ts';
import { addSearchOptions, type SearchOptions, selectionFrom, sourceFilter } from './search/options.ts';
import { clusterFrom } from './support/cluster.ts';
import { configFrom } from './support/config.ts';
import { printError } from './support/terminal.ts';

const DEFAULT_LIMIT = 10;
const POLL_MS = 1000;
/** How long after `--until` events from before it are waited for. */
const STRAGGLER_MS = 60_000;

export function define(command: Command): void {
  const limitHelp = `first print this many past matches, or all (default: ${DEFAULT_LIMIT}, or all with --since)`;
  addSearchOptions(command, limitHelp).action(tail);
}

async function tail(words: string[], options: SearchOptions): Promise<void> {
  const { since, until = Number.POSITIVE_INFINITY } = options;
  const { limit = since === undefined ? DEFAULT_LIMIT : Number.POSITIVE_INFINITY } = options;
  const selection = selectionFrom(words, options);
  const config = configFrom(options);
  const store = new LogStore(await clusterFrom(options, config), config);
  const events = await Tail.start(store, { selection, options: sourceFilter(options), warn: printError });

  if (limit > 0 && !(await events.refresh())) {
    const { refreshInterval } = config.indices;
    printError(`waiting ${formatDuration(refreshInterval)} for the latest events to become searchable`);
    await sleep(refreshInterval + POLL_MS);
  }
  for await (const hits of events.past(limit)) await printHits(hits, options);
  if (process.stderr.isTTY) process.stderr.write(`following ${store.pattern}; Ctrl-C stops\n`);

  let isAiling = false;
  for (;;) {
    const { hits, hasMore, fault } = await events.poll();
    await printHits(hits, options);
    if (fault && !isAiling) printError(`${fault.message}; trying again`);
    if (!fault && isAiling) printError('the cluster answers again');
    isAiling = fault !== undefined;
    if (hasMore) continue;
    if (!isAiling && Date.now() > until + STRAGGLER_MS) return;
    await sleep(POLL_MS);
  }
}
