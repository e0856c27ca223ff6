import type { Command } from 'commander';
import { loadRules } from '../lambda/aws/rules.ts';
import { withRetries } from '../lambda/cluster/back-off.ts';
import { type Cluster, call } from '../lambda/cluster/cluster.ts';
import { detectEngine, UnsupportedDestination } from '../lambda/cluster/engine.ts';
import type { Placement } from '../lambda/indices/placement.ts';
import { sumBooks } from '../lambda/pipeline/books.ts';
import { clusterStages } from '../lambda/pipeline/cluster-stages.ts';
import { runJobs } from '../lambda/pipeline/run.ts';
import type { Shipment } from '../lambda/pipeline/shipment.ts';
import { tuneEngine } from '../lambda/pipeline/tune-engine.ts';
import { clusterFrom, type EndpointOptions, endpointOption } from './support/cluster.ts';
import { configFrom } from './support/config.ts';
import { addFileArguments, FileJob, type FileOptions } from './support/file-job.ts';
import { registerFiles } from './support/file-register.ts';
import { reportFiles } from './support/file-report.ts';
import { showProgress } from './support/progress.ts';
import { countOf, formatCount } from './support/terminal.ts';

const FILES_AT_ONCE = 8;
/** Longer than a consumer's, since there is no queue to hand the work back to. */
const PATIENCE_MS = 30_000;

export function define(command: Command): void {
  addFileArguments(command).addOption(endpointOption()).action(ship);
}

async function ship(paths: string[], options: FileOptions & EndpointOptions): Promise<void> {
  tuneEngine();
  const config = configFrom(options);
  const cluster = await clusterFrom(options, config);
  await refuseUnsupported(withRetries(cluster));
  const stages = clusterStages(cluster, config, await loadRules(config), PATIENCE_MS);
  const identify = registerFiles(withRetries(cluster), config, options);
  const jobs = paths.map((path) => new FileJob(path, options, identify));

  const indices = new Set<string>();
  const placement = notingIndices(stages.placement, indices);
  let watched: readonly Shipment[] = [];
  const stopProgress = showProgress(() => summarize(watched));
  const shipments = await runJobs({ ...stages, placement }, jobs, {
    concurrency: FILES_AT_ONCE,
    onStart: (started) => {
      watched = started;
    },
  });
  stopProgress();
  reportFiles(summarize(shipments), shipments, stages.rules);
  await makeSearchable(withRetries(cluster), indices);
}

/** Any other fault shows when the files are shipped: asking for the version takes a privilege that shipping does not. */
async function refuseUnsupported(cluster: Cluster): Promise<void> {
  await detectEngine(cluster).catch((error: unknown) => {
    if (error instanceof UnsupportedDestination) throw error;
  });
}

function summarize(shipments: readonly Shipment[]): string {
  const { read, indexed, duplicate, dropped, parked, unfinished } = sumBooks(shipments.map(({ books }) => books));
  const outcomes = { indexed, 'already there': duplicate, dropped, refused: parked, 'not shipped': unfinished };
  const parts = Object.entries(outcomes).filter(([name, count]) => count > 0 || name === 'indexed');
  return `${countOf(read, 'event')} read: ${parts.map(([name, count]) => `${formatCount(count)} ${name}`).join(', ')}`;
}

function notingIndices(placement: Placement, indices: Set<string>): Placement {
  return {
    async targetFor(...request) {
      const target = await placement.targetFor(...request);
      indices.add(target.index);
      return target;
    },
    invalidate: (target) => placement.invalidate(target),
  };
}

async function makeSearchable(cluster: Cluster, indices: ReadonlySet<string>): Promise<void> {
  for (const index of indices) {
    const { _shards } = await call<{ _shards: { failed: number } }>(cluster, {
      method: 'POST',
      path: `/${encodeURIComponent(index)}/_refresh`,
      query: { ignore_unavailable: true },
    });
    if (_shards.failed > 0)
      throw new Error(`${index} could not be refreshed, so its new documents may not be found yet`);
  }
}
