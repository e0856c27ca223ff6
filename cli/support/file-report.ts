import type { Shipment } from '../../lambda/pipeline/shipment.ts';
import type { RuleSet } from '../../lambda/rules/rule-set.ts';
import type { FileJob } from './file-job.ts';
import { formatCount, printable, printError } from './terminal.ts';

const MOST_RULES_LISTED = 20;

/** Prints the summary, the tags and the rules' matches, then each file that was not read or shipped whole. */
export function reportFiles(summary: string, shipments: readonly Shipment<FileJob>[], rules: RuleSet): void {
  const tags = new Map<string, number>();
  for (const { tagCounts } of shipments)
    for (const [tag, count] of tagCounts) tags.set(tag, (tags.get(tag) ?? 0) + count);
  const matches = [...rules.takeMatchCounts()];
  const matched = matches.filter(([, count]) => count > 0);
  const lines = [
    summary,
    ...listing('tagged', [...tags].map(withCount)),
    ...listing('rules matched', matched.map(withCount)),
    ...listing(
      'rules unused',
      matches.flatMap(([name, count]) => (count === 0 ? name : [])),
    ),
  ];
  process.stderr.write(`${printable(lines.join('\n'))}\n`);

  for (const shipment of shipments) {
    for (const problem of problemsOf(shipment)) {
      printError(`${shipment.job.name}: ${problem}`);
      process.exitCode = 1;
    }
  }
}

function withCount([name, count]: [string, number]): string {
  return `${name} ${formatCount(count)}`;
}

function listing(title: string, entries: readonly string[]): string[] {
  if (entries.length === 0) return [];
  const more = entries.length > MOST_RULES_LISTED ? ` and ${entries.length - MOST_RULES_LISTED} more` : '';
  return [`${title}: ${entries.slice(0, MOST_RULES_LISTED).join(', ')}${more}`];
}

function* problemsOf({ job: { refusal }, books, unreadable, failure }: Shipment<FileJob>): Iterable<string> {
  if (unreadable) {
    yield `${unreadable.message}${books.read > 0 ? `; the ${formatCount(books.read)} events before that were read` : ''}`;
  }
  if (failure) yield failure.cause instanceof Error ? failure.cause.message : String(failure.cause);
  if (refusal) {
    yield `the cluster refused ${formatCount(books.parked)} documents, the first at ${refusal.position}: ${refusal.reason}`;
  }
}
