import { collect, type StoredBytes } from '../bytes/chunks.ts';
import { type EventReaderOptions, findCutTest } from '../events/reader.ts';
import type { Layout } from '../records/layout.ts';
import type { ObjectInput } from './job.ts';

export const SHARE_BYTES = 64 * 2 ** 20;

const MOST_SHARES = 100;
const SEARCH_BYTES = 128 * 1024;
/** A line that could be the inside of a JSON value that is printed over many lines. */
const INNER_LINE = /^[\s}\]",]|^$/;
const WHOLE_OBJECT_LINE = /^\{.*\}$/s;

/**
 * Cuts a large uncompressed object at lines that start an event, and hands out the shares. Returns whether it did.
 * The cuts depend on the content alone, and ids on offsets, so sharing changes no document.
 */
export async function shareOutIfLarge(
  { bytes, from, shareOut }: ObjectInput,
  layout: Layout,
  options: EventReaderOptions,
): Promise<boolean> {
  if (!shareOut || from || bytes.size < 2 * SHARE_BYTES || layout.list) return false;
  const startsEvent = findCutTest(options);
  if (!startsEvent) return false;
  const isCut = (line: string): boolean =>
    (layout.json ? WHOLE_OBJECT_LINE.test(line) : !INNER_LINE.test(line)) && startsEvent(line);

  const count = Math.min(MOST_SHARES, Math.floor(bytes.size / SHARE_BYTES));
  const cuts = [0];
  for (let share = 1; share < count; share++) {
    const cut = await findCut(bytes, Math.floor((bytes.size * share) / count), layout.lineEnd, isCut);
    if (cut !== undefined) cuts.push(cut);
  }
  if (cuts.length === 1) return false;
  await shareOut(cuts.map((position, index) => ({ from: { position }, until: cuts[index + 1] })));
  return true;
}

async function findCut(
  bytes: StoredBytes,
  near: number,
  lineEnd: string,
  isCut: (line: string) => boolean,
): Promise<number | undefined> {
  const sample = await collect(bytes.read(near, near + SEARCH_BYTES));
  let start = sample.indexOf(lineEnd) + 1;
  for (let end = sample.indexOf(lineEnd, start); end >= 0; end = sample.indexOf(lineEnd, start)) {
    if (isCut(sample.toString('utf8', start, end).replace(/\r$/, ''))) return near + start;
    start = end + 1;
  }
  return undefined;
}
