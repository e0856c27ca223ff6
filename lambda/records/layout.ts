import { HEAD_BYTES } from '../bytes/inflate.ts';
import { UnreadableError } from '../bytes/unreadable.ts';
import { VALUE_GAP } from './value-gap.ts';
import { ValueScanner } from './value-scanner.ts';
import { Window } from './window.ts';

/** How an object's records are laid out, told from its first bytes alone. */
export interface Layout {
  /** What opens a list whose elements are the records, if the object starts with one. */
  readonly list: 'array' | 'records' | undefined;
  /** The object starts with a JSON value, so an indented brace may start another. */
  readonly json: boolean;
  /** A line may hold any number of values, so one that is broken must not take the rest of its line along. */
  readonly sideBySide: boolean;
  /** The records are CloudWatch payloads, or events that carry them. A later line alone cannot claim to be one. */
  readonly payloads: boolean;
  readonly lineEnd: '\n' | '\r';
  /** The first bytes as text. */
  readonly head: string;
}

/** These elements say little of what the list holds, so the one after them decides. */
const BARE_ELEMENTS = String.raw`\s*(?:(?:null|true|false|-?\d[\d.]{0,20})\s*,\s*){0,32}`;

export const LIST_OPENERS: Readonly<Record<'array' | 'records', RegExp>> = {
  array: new RegExp(String.raw`\[(?=${BARE_ELEMENTS}(?:\{\s*["}]|"(?:[^"\\\n]|\\.)*"\s*[,\]]|\]\s*$))`, 'y'),
  records: new RegExp(String.raw`\{\s*"Records"\s*:\s*\[(?=${BARE_ELEMENTS}[{\]])`, 'y'),
};

/** `["10:00", "INFO", "started"]` on each line is a record, not a list of them. */
const ARRAY_A_LINE = /^\[ *(?:["\d]|null *, *[^ {]).*\]\r?\n\[/;
const PAYLOAD_START =
  /^(?:\[\s*|\{\s*"Records"\s*:\s*\[\s*)?\{\s*"(?:messageType|owner|logGroup|logStream|logEvents|subscriptionFilters|policyLevel|awslogs|kinesis|invocationId)"/;
/** How gzip starts as a string of base64, as a payload does in the event that carries it. */
export const CARRIED_PAYLOAD = '"H4sI';
const PAYLOAD_MARK = new RegExp(String.raw`"(?:logEvents"\s*:\s*\[|data"\s*:\s*${CARRIED_PAYLOAD})`);
// biome-ignore lint/suspicious/noControlCharactersInRegex: coloured logs are full of escape characters
const NOT_IN_TEXT = /[^\P{Cc}\t\n\v\f\r\u001b\u007f-\u009f]/gu;
const BINARY_SHARE = 0.05;
const FEWEST_BINARY_MARKS = 8;

export function isParquet(head: Buffer): boolean {
  return head.toString('latin1', 0, 4) === 'PAR1' && head.includes(0);
}

/** Throws an `UnreadableError` for what is not text. */
export function detectLayout(firstBytes: Buffer): Layout {
  if (/^(?:fffe|feff)/.test(firstBytes.toString('hex', 0, 2))) {
    throw new UnreadableError('binary', 'it is UTF-16 text; save it as UTF-8');
  }
  // A log that was truncated in place while it was being written starts with zeros.
  const head = firstBytes.toString().replace(/^[\0\ufeff]+/, '');
  const marks = head.match(NOT_IN_TEXT)?.length ?? 0;
  if (marks >= FEWEST_BINARY_MARKS && marks > head.length * BINARY_SHARE) {
    throw new UnreadableError('binary', 'it is binary, not UTF-8 text, gzip, zstd or Parquet');
  }

  const start = head.trimStart();
  const list = (['array', 'records'] as const).find((name) => {
    LIST_OPENERS[name].lastIndex = 0;
    return LIST_OPENERS[name].test(start) && !ARRAY_A_LINE.test(start);
  });
  const json = list !== undefined || start.startsWith('{');
  return {
    list,
    json,
    sideBySide: list !== undefined || (json && sharesFirstLine(start, firstBytes.length >= HEAD_BYTES)),
    payloads: PAYLOAD_START.test(start) && PAYLOAD_MARK.test(start),
    lineEnd: head.includes('\r') && !head.includes('\n') ? '\r' : '\n',
    head,
  };
}

/** Whether another value follows the first on its line. If that line goes on past the head, one well may. */
function sharesFirstLine(head: string, goesOn: boolean): boolean {
  const [line = ''] = head.split(/[\r\n]/, 1);
  if (goesOn && line.length === head.length) return true;
  const window = new Window(0);
  window.append(Buffer.from(line));
  window.open();
  const end = new ValueScanner().scan(window.bytes, window.view, 0, window.length);
  return end >= 0 && window.match(VALUE_GAP, end) !== undefined;
}
