import { JsonNode } from '../json/node.ts';
import { parseJson } from '../json/parse.ts';
import { LogEvent } from './event.ts';
import type { ParseContext } from './format.ts';
import { parseApplicationJson } from './formats/json.ts';
import { LOGFMT_START, readPairs } from './formats/logfmt.ts';
import { putMessage } from './stack-trace.ts';

/** Reads what a program wrote behind a prefix: a JSON object, logfmt pairs, or words with any stack trace. */
export function readPayload(text: string, context: ParseContext): LogEvent {
  const root = text[0] === '{' ? parseJson(text) : LOGFMT_START.test(text) && readPairs(text);
  return root instanceof JsonNode ? parseApplicationJson(root, context) : readWords(text, context);
}

export function readWords(text: string, context: ParseContext): LogEvent {
  const event = new LogEvent(context.record);
  putMessage(event, text);
  return event;
}
