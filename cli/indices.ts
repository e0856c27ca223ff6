import type { Command } from 'commander';
import { housekeep } from '../lambda/housekeeper/housekeep.ts';
import {
  type IndexSummary,
  type Overview,
  overviewOf,
  type ProjectSummary,
  surveyAll,
} from '../lambda/housekeeper/overview.ts';
import { type IndexContext, indexContext } from '../lambda/indices/context.ts';
import { readPattern } from '../lambda/indices/names.ts';
import { clusterFrom, type EndpointOptions, endpointOption } from './support/cluster.ts';
import { type ConfigOptions, configFrom, configOption } from './support/config.ts';
import { formatBytes, formatTable } from './support/table.ts';
import { formatCount, printable, printError } from './support/terminal.ts';

interface Options extends ConfigOptions, EndpointOptions {
  readonly project?: string;
  readonly all?: boolean;
  readonly json?: boolean;
  readonly housekeep?: boolean;
}

const PROJECTS_SHOWN = 25;
const HOUSEKEEPING_MS = 5 * 60_000;

export function define(command: Command): void {
  command
    .addOption(configOption())
    .addOption(endpointOption())
    .option('-p, --project <name>', 'only this project and the indices that hold it')
    .option('--all', `every project, not only the ${PROJECTS_SHOWN} biggest`)
    .option('--json', 'print everything as JSON')
    .option('--housekeep', 'first take the actions that are due by this config, as the housekeeper would')
    .action(showIndices);
}

async function showIndices(options: Options): Promise<void> {
  const config = configFrom(options);
  const context = indexContext(await clusterFrom(options, config), config);
  if (options.housekeep) await runHousekeeper(context);
  const views = await surveyAll(context, (index, error) => reportFailure(index, error.message));
  const overview = narrow(await overviewOf(context, views), options.project);
  if (options.json) {
    process.stdout.write(`${printable(JSON.stringify(overview, withIsoTimes, 2))}\n`);
  } else if (overview.indices.length === 0) {
    process.stdout.write(`Nothing has been shipped to ${readPattern(config)} yet.\n`);
  } else {
    const shown = options.all ? overview.projects : overview.projects.slice(0, PROJECTS_SHOWN);
    const hidden = overview.projects.length - shown.length;
    process.stdout.write(`${indexTable(overview.indices)}\n${projectTable(shown)}`);
    if (hidden > 0) process.stdout.write(`and ${formatCount(hidden)} smaller projects (--all shows them)\n`);
  }
}

async function runHousekeeper(context: IndexContext): Promise<void> {
  const { done, unfinished, failures } = await housekeep(context, Date.now() + HOUSEKEEPING_MS);
  for (const { index, action } of done) process.stderr.write(`${index}: ${action} done\n`);
  for (const { index, waitingFor } of unfinished) process.stderr.write(`${index}: waiting for ${waitingFor}\n`);
  for (const { subject, reason } of failures) reportFailure(subject, reason);
}

function reportFailure(subject: string, reason: string): void {
  printError(`${subject}: ${reason}`);
  process.exitCode = 1;
}

function narrow(overview: Overview, name: string | undefined): Overview {
  if (name === undefined) return overview;
  const project = overview.projects.find((each) => each.name === name);
  if (!project) throw new Error(`no index holds a project named ${name}: \`logferry indices --all\` lists them`);
  return { projects: [project], indices: overview.indices.filter((index) => project.indices.includes(index.name)) };
}

function indexTable(indices: readonly IndexSummary[]): string {
  return formatTable(
    ['INDEX', 'TIER', 'SIZE', 'SHARDS', 'EVENTS', 'FIELDS', 'NEXT ACTION'],
    indices.map(({ name, tier, bytes, shards, events, fields, fieldBudget, next }) => [
      name,
      tier,
      { amount: formatBytes(bytes) },
      shards,
      events,
      { amount: `${fields}/${fieldBudget}` },
      next ? `${next.name} ${next.at <= Date.now() ? 'now' : `at ${formatTime(next.at)}`}` : '-',
    ]),
  );
}

function projectTable(projects: readonly ProjectSummary[]): string {
  return formatTable(
    ['PROJECT', 'TIERS', 'SIZE', 'SHARDS', 'EVENTS', 'FIELDS', 'OLDEST EVENT'],
    projects.map(({ name, tiers, bytes, shards, events, fields, oldestEvent }) => [
      name || '(none)',
      tiers.join(','),
      { amount: formatBytes(bytes) },
      shards,
      events,
      fields,
      oldestEvent === undefined ? '-' : formatTime(oldestEvent),
    ]),
  );
}

function formatTime(epochMs: number): string {
  return `${new Date(epochMs).toISOString().slice(0, 16)}Z`;
}

function withIsoTimes(key: string, value: unknown): unknown {
  if (typeof value !== 'number' || (key !== 'at' && key !== 'oldestEvent')) return value;
  return new Date(key === 'at' ? Math.max(value, Date.now()) : value).toISOString();
}
