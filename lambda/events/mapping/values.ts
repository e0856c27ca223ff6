/** Mappings for the values that many formats have: levels, durations, trace ids and lists. */

import { Literal } from '../../json/literal.ts';
import type { Scalar } from '../../json/node.ts';
import { decimalAt } from '../byte-values.ts';
import { LOG_LEVEL } from '../core-fields.ts';
import { EVENT_DURATION, EVENT_OUTCOME, TRACE_ID } from '../ecs-fields.ts';
import type { LogEvent } from '../event.ts';
import { convert, type Field } from '../field.ts';
import { parseIsoTime } from '../iso-time.ts';
import { LEVELS_BY_NAME, normalizeLevel } from '../level.ts';
import { parseTime } from '../time.ts';
import { hasNoEscape, Mapping, putIfPresent, putSpan, type Span, spanOf } from './mapping.ts';
import { RecentWords } from './recent-words.ts';
import { Words } from './words.ts';

export const NANOSECONDS = { ns: 1, us: 1e3, µs: 1e3, μs: 1e3, ms: 1e6, s: 1e9, m: 6e10, h: 3.6e12 } as const;
type Unit = keyof typeof NANOSECONDS;

const DURATION_WITH_UNITS = /^(?:\d{1,15}(?:\.\d{1,15})? ?(?:[nu\u00b5\u03bcm]?s|m|h)){1,3}$/;
const DURATION_PART = /([\d.]+) ?([nu\u00b5\u03bcm]?s|m|h)/g;
const SEMICOLON = 0x3b;
const ROOT = new Literal('Root=');
const XRAY_ROOT = /Root=([^;]+)/;

const LEVEL_WORDS = new Words([...LEVELS_BY_NAME].map(([name, level]) => [name, spanOf(level)]));
const FAILURE = spanOf('failure');
const SUCCESS = spanOf('success');

export const LEVEL: Mapping = new Mapping(
  LOG_LEVEL,
  (event, value) => typeof value !== 'boolean' && putIfPresent(event, LOG_LEVEL, normalizeLevel(value)),
  (event, node) => putIfPresent(event, LOG_LEVEL, LEVEL_WORDS.find(node)),
);

/** An id, or an X-Ray header. A header that holds more than the id is also kept. */
export const TRACE: Mapping = new Mapping(
  TRACE_ID,
  (event, value) => {
    if (typeof value !== 'string' || value === '') return false;
    const isWholeHeader = value.includes(';');
    if (isWholeHeader) event.put(TRACE_ID, XRAY_ROOT.exec(value)?.[1] ?? value);
    else event.put(TRACE_ID, value.startsWith('Root=') ? value.slice('Root='.length) : value);
    return !isWholeHeader;
  },
  putLoneId,
);

function putLoneId(event: LogEvent, node: Span): boolean {
  const { slab, start, end } = node;
  if (end === start || node.findByte(SEMICOLON) < end) return false;
  if (ROOT.isAt(slab.view, start)) putSpan(event, TRACE_ID, slab, start + ROOT.length, end);
  else event.put(TRACE_ID, node);
  return true;
}

/** Fills `event.duration` from text that names its unit, like `1m3.5s`, or from a number of `unit`. */
export function duration(unit?: Unit): Mapping {
  const scale = unit === undefined ? Number.NaN : NANOSECONDS[unit];
  return new Mapping(
    EVENT_DURATION,
    (event, value) => {
      const count = typeof value === 'number' ? value : (convert('double', value) as number | undefined);
      return putDuration(event, count === undefined ? (readUnits(value) ?? Number.NaN) : count * scale);
    },
    (event, { slab, start, end }) => {
      const count = decimalAt(slab, start, end);
      return count !== undefined && putDuration(event, (count.value as number) * scale);
    },
  );
}

function putDuration(event: LogEvent, nanoseconds: number): boolean {
  const whole = Math.round(nanoseconds);
  return nanoseconds >= 0 && whole <= Number.MAX_SAFE_INTEGER && putIfPresent(event, EVENT_DURATION, whole);
}

function readUnits(value: Scalar): number | undefined {
  if (typeof value !== 'string' || !DURATION_WITH_UNITS.test(value)) return undefined;
  let total = 0;
  for (const [, count, unit] of value.matchAll(DURATION_PART)) total += Number(count) * NANOSECONDS[unit as Unit];
  return total;
}

/** Like `Mapping.translating`, for a column whose values recur. Each is translated once. */
export function recurring(field: Field, translate: (value: Scalar) => string | undefined): Mapping {
  const recent = new RecentWords(translate);
  return new Mapping(
    field,
    (event, value) => putIfPresent(event, field, translate(value)),
    (event, node) => hasNoEscape(node) && putIfPresent(event, field, recent.find(node.slab, node.start, node.end)),
  );
}

export function lowerCase(field: Field): Mapping {
  return recurring(field, (value) => String(value).toLowerCase());
}

/** Refuses numbers and booleans, which under a name like `logger` are something else. */
export function textOnly(field: Field): Mapping {
  return new Mapping(field, (event, value) => typeof value === 'string' && putIfPresent(event, field, value), true);
}

/** For several values in one column. The separator is one ASCII character. */
export function list(field: Field, separator: string): Mapping {
  const single = new Mapping(field);
  const separatorByte = separator.charCodeAt(0);
  return new Mapping(
    field,
    (event, value) => {
      const text = String(value);
      if (text.includes(separator)) event.setAll(field, text.split(separator));
      else event.set(field, text);
      return true;
    },
    (event, node, context) => node.findByte(separatorByte) === node.end && single.storeNode(event, node, context),
  );
}

export function putOutcome(event: LogEvent, failed: boolean): void {
  event.put(EVENT_OUTCOME, failed ? FAILURE : SUCCESS);
}

/** For a time that names no zone and is in UTC whatever zone a rule gives. */
export function utcTime(field: Field): Mapping {
  return new Mapping(
    field,
    (event, value) => putIfPresent(event, field, parseTime(String(value), { reference: 0 })),
    (event, { slab, start, end }) => putIfPresent(event, field, parseIsoTime(slab.bytes, start, end, undefined)),
  );
}
