import { once } from 'node:events';
import { styleText } from 'node:util';
import { TIMESTAMP } from '../../lambda/events/core-fields.ts';
import { type Document, textAt } from '../../lambda/search/document.ts';
import { headlineOf } from '../../lambda/search/headline.ts';
import type { Hit } from '../../lambda/search/log-store.ts';
import { printable } from '../support/terminal.ts';
import type { SearchOptions } from './options.ts';

type Style = Parameters<typeof styleText>[0];

const LEVEL_WIDTH = 5;
const LEVEL_STYLES: ReadonlyMap<string, Style> = new Map<string, Style>([
  ['fatal', ['bold', 'red']],
  ['error', 'red'],
  ['warn', 'yellow'],
  ['info', 'green'],
]);

/** Waits for a slow reader, so that memory stays flat. */
export async function printHits(hits: readonly Hit[], options: SearchOptions): Promise<void> {
  const text = hits.map(({ _source }) => `${formatEvent(_source, options)}\n`).join('');
  if (text && !process.stdout.write(text)) await once(process.stdout, 'drain');
}

export function formatEvent(document: Document, { json, fields }: Pick<SearchOptions, 'json' | 'fields'>): string {
  // JSON leaves some control characters as they are, and reads their escapes back the same.
  if (json) return printable(JSON.stringify(document));
  if (fields) return columns(document, fields);
  const { time, level, project, message, details, stackTrace } = headlineOf(document);
  const heading = [
    paint('dim', time),
    paint(LEVEL_STYLES.get(level) ?? 'dim', (level.toUpperCase() || '-').padEnd(LEVEL_WIDTH)),
    paint('cyan', project),
    indented(message),
    paint('dim', details),
  ];
  return heading.filter(Boolean).join(' ') + (stackTrace && paint('red', `\n${stackTrace}`));
}

/** One line of tab-separated values. */
function columns(document: Document, fields: readonly string[]): string {
  const cells = fields.map((field) => textAt(document, field));
  const time = fields.includes(TIMESTAMP.path) ? [] : [paint('dim', textAt(document, TIMESTAMP.path))];
  return [...time, ...cells.map((cell) => printable(cell).replaceAll('\t', '\\t').replaceAll('\n', '\\n') || '-')].join(
    '\t',
  );
}

/** Only an event's first line starts at the margin, so that a log cannot forge another event. */
function indented(text: string): string {
  return printable(text.replaceAll('\r\n', '\n').replace(/\n$/, '')).replaceAll('\n', '\n    ');
}

/** Plain unless standard output takes colours. */
function paint(style: Style, text: string): string {
  return text && styleText(style, indented(text), { stream: process.stdout });
}
