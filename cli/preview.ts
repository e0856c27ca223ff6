import { once } from 'node:events';
import type { Command } from 'commander';
import { loadRules } from '../lambda/aws/rules.ts';
import { sumBooks } from '../lambda/pipeline/books.ts';
import { previewStages } from '../lambda/pipeline/preview.ts';
import { runJobs } from '../lambda/pipeline/run.ts';
import { tuneEngine } from '../lambda/pipeline/tune-engine.ts';
import { configFrom } from './support/config.ts';
import { addFileArguments, FileJob, type FileOptions, type Identify } from './support/file-job.ts';
import { reportFiles } from './support/file-report.ts';
import { countOf, formatCount, printable } from './support/terminal.ts';

export function define(command: Command): void {
  addFileArguments(command).action(preview);
}

async function preview(paths: string[], options: FileOptions): Promise<void> {
  tuneEngine();
  const config = configFrom(options);
  const rules = await loadRules(config, { offline: true });
  const identify: Identify = async (file) => ({ identity: file.realPath ?? '', sourceTime: file.modified });
  const jobs = paths.map((path) => new FileJob(path, options, identify));
  const shipments = await runJobs(previewStages(config, rules, print), jobs, { concurrency: 1 });
  const { read, indexed, dropped } = sumBooks(shipments.map(({ books }) => books));
  reportFiles(
    `${countOf(read, 'event')} read: ${countOf(indexed, 'document')}, ${formatCount(dropped)} dropped`,
    shipments,
    rules,
  );
}

async function print(lines: Buffer): Promise<void> {
  // JSON leaves some characters that a terminal acts on as they are. Escaped, they are still the same JSON.
  if (!process.stdout.write(process.stdout.isTTY ? printable(lines.toString()) : lines))
    await once(process.stdout, 'drain');
}
