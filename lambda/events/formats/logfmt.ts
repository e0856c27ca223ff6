import { keyOf } from '../../json/key.ts';
import { JsonNode } from '../../json/node.ts';
import { parseJson } from '../../json/parse.ts';
import type { Format } from '../format.ts';
import { typed } from '../mapping/table.ts';
import { parseApplicationJson } from './json.ts';

export const LOGFMT_START: RegExp = /^[A-Za-z_@][\w.@/#-]*=/;
const NAME = /([^\s="]{1,128})(=?)/y;
const BARE_VALUE = /\S*/y;
const SPACE = /\s*/y;

export const logfmt: Format = {
  name: 'logfmt',
  line: {
    gate: LOGFMT_START,
    parse(text, context) {
      const root = readPairs(text);
      return root && parseApplicationJson(root, context);
    },
  },
};

/** The pairs as an object. A word with no value is a flag, but more than one is a sentence, and gives undefined. */
export function readPairs(text: string): JsonNode | undefined {
  const root = new JsonNode('object');
  let pairs = 0;
  let flags = 0;
  for (let at = 0; at < text.length; at = skip(SPACE, text, at)) {
    NAME.lastIndex = at;
    const match = NAME.exec(text);
    if (!match || (!match[2] && ++flags > 1)) return undefined;
    const key = keyOf(match[1] as string);
    const start = NAME.lastIndex;
    const quoted = text[start] === '"';
    at = quoted ? findQuotedEnd(text, start) : skip(BARE_VALUE, text, start);
    if (at < 0 || (!match[2] && at > start)) return undefined;
    const value = text.slice(start, at);
    if (match[2]) pairs++;
    root.append(JsonNode.of(quoted ? unquote(value) : !match[2] || typed(value), key));
  }
  return pairs >= 2 + flags ? root : undefined;
}

function skip(expression: RegExp, text: string, from: number): number {
  expression.lastIndex = from;
  expression.test(text);
  return expression.lastIndex;
}

function findQuotedEnd(text: string, start: number): number {
  for (let at = start + 1; at < text.length; at += text[at] === '\\' ? 2 : 1) if (text[at] === '"') return at + 1;
  return -1;
}

function unquote(quoted: string): string {
  const inner = quoted.slice(1, -1);
  return inner.includes('\\') ? ((parseJson(quoted)?.value as string | undefined) ?? inner) : inner;
}
