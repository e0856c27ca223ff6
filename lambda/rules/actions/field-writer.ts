import type { Rule } from '../../config/rules.ts';
import { parseTime } from '../../events/time.ts';
import { JsonNode } from '../../json/node.ts';
import type { FieldPath } from '../field-path.ts';
import { compileTimeFormat } from '../patterns/time-format.ts';
import type { Passage } from './action.ts';

export type FieldWriter = (passage: Passage, target: FieldPath, value: JsonNode) => void;

/** Writes fields for one rule. What goes into a date field is read with the rule's time settings. */
export function fieldWriter(time: Rule['time']): FieldWriter {
  const readers = time?.format?.map(compileTimeFormat) ?? [parseTime];
  return ({ event, timeZone }, target, value) => {
    if (target.field?.type !== 'date') {
      target.put(event, value);
      return;
    }
    const text = value.toText();
    const options = { timeZone: time?.zone ?? timeZone, reference: event.record.sourceTime };
    let epochMs: number | undefined;
    for (const read of readers) epochMs ??= read(text, options);
    if (epochMs === undefined) event.tag('parse_failed');
    target.put(event, JsonNode.of(epochMs ?? text));
  };
}
