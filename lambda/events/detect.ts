import { memoizeByKey } from '../json/key.ts';
import type { JsonNode } from '../json/node.ts';
import { parseJson } from '../json/parse.ts';
import type { LogEvent } from './event.ts';
import type { Format, LineSyntax, ParseContext } from './format.ts';
import { parseCommonLine } from './formats/common-line.ts';
import { json, parseApplicationJson } from './formats/json.ts';
import { FORMATS } from './formats/registry.ts';
import { text as plainText } from './formats/text.ts';
import { textLog } from './formats/text-log.ts';
import { vpcFlow } from './formats/vpc-flow.ts';
import { plainName } from './mapping/table.ts';
import { firstOf, Shortlist } from './shortlist/shortlist.ts';

export interface Parsed {
  readonly format: Format;
  readonly event: LogEvent;
}

const LINE_FORMATS = FORMATS.filter((format) => format.line && format !== textLog && format !== plainText);
const GATES = new Shortlist(LINE_FORMATS.map(({ line }) => (line as LineSyntax).gate));
const JSON_START = /^\s*\{/;

/** Each list of markers has a bit, so that one pass over an object's members tests every format. */
const markerBits = new Map<string, number>();
let nextBit = 0;
const MARKED_FORMATS = FORMATS.filter((format) => format.json?.markers.length);
const NEEDED_BITS = Int32Array.from(MARKED_FORMATS, (format) => {
  let needed = 0;
  for (const names of format.json?.markers ?? []) {
    if (nextBit === 31) throw new Error('JSON formats have more lists of markers than a bit mask holds');
    const bit = 1 << nextBit++;
    for (const name of names.map(plainName)) markerBits.set(name, (markerBits.get(name) ?? 0) | bit);
    needed |= bit;
  }
  return needed;
});
const bitsOf = memoizeByKey((name) => markerBits.get(plainName(name)) ?? 0);

/** Reads text as the given format. `root` is the text as JSON, if the caller has it. */
export function parseAs(
  format: Format,
  text: string,
  root: JsonNode | undefined,
  context: ParseContext,
): Parsed | undefined {
  const object = format.json && (root ?? parseObject(text));
  const event =
    object !== undefined
      ? format.json?.parse(object, context)
      : format.line?.gate.test(text) && format.line.parse(text, context);
  return event ? { format, event } : undefined;
}

/** Reads text as the first format that takes it. */
export function detect(text: string, root: JsonNode | undefined, context: ParseContext): Parsed | undefined {
  const object = root ?? parseObject(text);
  if (object !== undefined) return detectJson(object, context);
  const common = parseCommonLine(text, context);
  if (common !== undefined) return { format: textLog, event: common };
  for (let rest = GATES.of(text); rest !== 0; rest &= rest - 1) {
    const format = LINE_FORMATS[firstOf(rest)] as Format;
    const event = format.line?.gate.test(text) && format.line.parse(text, context);
    if (event) return { format, event };
  }
  const event = textLog.line?.parse(text, context);
  return event && { format: textLog, event };
}

export function detectJson(root: JsonNode, context: ParseContext): Parsed {
  const flow = root.first?.next === undefined ? parseWrappedFlow(root.first, context) : undefined;
  if (flow !== undefined) return flow;
  let bits = 0;
  for (let member = root.first; member !== undefined; member = member.next) bits |= bitsOf(member.key);
  for (let at = 0; at < NEEDED_BITS.length; at++) {
    if (((NEEDED_BITS[at] as number) & ~bits) !== 0) continue;
    const format = MARKED_FORMATS[at] as Format;
    const event = format.json?.parse(root, context);
    if (event) return { format, event };
  }
  return { format: json, event: parseApplicationJson(root, context) };
}

/** Flow logs sent straight to Firehose are objects with the line as their only member. */
function parseWrappedFlow(member: JsonNode | undefined, context: ParseContext): Parsed | undefined {
  const isLine = member?.kind === 'string' && member.key.name === 'message';
  return isLine ? parseAs(vpcFlow, member.toText(), undefined, context) : undefined;
}

function parseObject(text: string): JsonNode | undefined {
  const first = text.charCodeAt(0);
  return first === 0x7b || (first <= 0x20 && JSON_START.test(text)) ? parseJson(text) : undefined;
}
