import type { Extraction } from '../../config/rule-actions.ts';
import { MESSAGE } from '../../events/core-fields.ts';
import { convert, type FieldType } from '../../events/field.ts';
import { JsonNode, type Scalar } from '../../json/node.ts';
import { FieldPath } from '../field-path.ts';
import { type CaptureType, compileGrok } from '../patterns/grok.ts';
import { groupText } from '../patterns/pattern.ts';
import type { Action, Passage } from './action.ts';
import type { FieldWriter } from './field-writer.ts';

const FIELD_TYPES: Readonly<Record<CaptureType, FieldType>> = {
  string: 'keyword',
  int: 'long',
  float: 'double',
  boolean: 'boolean',
};

/** Fills fields from the first pattern that matches. */
export function extractAction({ field, patterns, definitions }: Extraction, write: FieldWriter): Action {
  const from = new FieldPath(field);
  const groks = patterns.map((source) => {
    const { pattern, captures } = compileGrok(source, definitions);
    return { pattern, captures: captures.map((capture) => ({ ...capture, target: new FieldPath(capture.name) })) };
  });

  return (passage) => {
    const texts = [from.field === MESSAGE ? wholeLine(passage) : undefined, from.text(passage.event)];
    for (const { pattern, captures } of groks) {
      for (const text of texts) {
        if (text === undefined) continue;
        passage.extracted ??= false;
        const bounds = pattern.find(text);
        if (!bounds) continue;
        for (const { group, type, target } of captures) {
          const captured = groupText(text, bounds, group);
          if (captured) write(passage, target, JsonNode.of(typed(captured, type)));
        }
        passage.extracted = true;
        return;
      }
    }
  };
}

/** Patterns are written against lines as they were logged, but a format may have taken the time and more off the message. */
function wholeLine({ event, parsedMessage: message }: Passage): string | undefined {
  const line = event.record.text;
  if (line === message || event.get(MESSAGE) !== message) return undefined;
  if (typeof message !== 'string') return line.startsWith('{') ? undefined : line;
  // The message of an event of several lines goes on past its first record.
  const lineEnd = message.indexOf('\n');
  if (lineEnd >= 0 && line.endsWith(message.slice(0, lineEnd))) return line + message.slice(lineEnd);
  return line.endsWith('}') && !line.endsWith(message) ? undefined : line;
}

/** Text that is not of the type is kept as it is. */
function typed(text: string, type: CaptureType): Scalar {
  return convert(FIELD_TYPES[type], type === 'boolean' ? text.toLowerCase() : text) ?? text;
}
