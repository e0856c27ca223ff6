import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { printError } from './support/terminal.ts';

interface CommandModule {
  /** Adds the command's arguments, options and action. A failure is thrown, or sets `process.exitCode`. */
  define(command: Command): void;
}

/** Only the command that is asked for is loaded, which keeps start-up short. */
const COMMANDS: readonly [name: string, summary: string, load: () => Promise<CommandModule>][] = [
  ['init', 'write a commented starter config', () => import('./init.ts')],
  ['check', 'validate the config and run the examples in its rules', () => import('./check.ts')],
  ['preview', 'print the documents that files would become', () => import('./preview.ts')],
  ['ship', 'index local files', () => import('./ship.ts')],
  ['search', 'search the logs', () => import('./search.ts')],
  ['tail', 'follow the logs as they arrive', () => import('./tail.ts')],
  ['alerts', 'try the alerts against stored logs', () => import('./alerts.ts')],
  ['dashboards', 'install or export the Kibana views', () => import('./dashboards.ts')],
  ['status', 'show backlog, lag, failures and uncovered log groups', () => import('./status.ts')],
  ['doctor', 'check the set-up and say how to fix it', () => import('./doctor.ts')],
  ['failures', 'list everything that was set aside, by cause', () => import('./failures.ts')],
  ['replay', 'ship what was set aside, with the current config', () => import('./replay.ts')],
  ['backfill', 'ship past objects or log events', () => import('./backfill.ts')],
  ['indices', "show the indices and the housekeeper's next actions", () => import('./indices.ts')],
  ['restore', "bring a project's days back from a snapshot", () => import('./restore.ts')],
  ['size', 'work out the cluster size and cost for a volume', () => import('./size.ts')],
  ['tune', 'find the bulk size and concurrency that suit a cluster', () => import('./tune.ts')],
];

export async function run(args: readonly string[]): Promise<void> {
  const program = new Command('logferry').description(manifest.description).version(manifest.version);
  const wanted = args[0] === 'help' ? args[1] : args[0];
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') printError(error);
    process.exit(error.code === 'EPIPE' ? undefined : 1);
  });
  try {
    for (const [name, summary, load] of COMMANDS) {
      const command = program.command(name).description(summary);
      if (name === wanted) (await load()).define(command);
    }
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    printError(error);
    process.exitCode = 1;
  }
}
