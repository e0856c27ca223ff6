/** What Lambda itself reports. The text and JSON forms give the same fields. */
import { keyOf } from '../../json/key.ts';
import { JsonNode } from '../../json/node.ts';
import { LOG_LEVEL, MESSAGE, TIMESTAMP } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import type { LogEvent } from '../event.ts';
import { defineField } from '../field.ts';
import type { ParseContext } from '../format.ts';
import { adoptMembers, Members } from './members.ts';
import { snakeCase, typed } from './table.ts';
import { NANOSECONDS, putOutcome, TRACE } from './values.ts';

const PATH = 'aws.lambda';
const DURATION = defineField('aws.lambda.duration_ms', 'double');
const INIT_DURATION = defineField('aws.lambda.init_duration_ms', 'double');
const RESTORE_DURATION = defineField('aws.lambda.restore_duration_ms', 'double');
const STATUS = defineField('aws.lambda.status', 'keyword');

/** Each key lists a text label and a path in the JSON form's `record`. */
const RECORD = new Members(PATH, {
  requestId: ecs.FAAS_EXECUTION,
  'version functionVersion': ecs.FAAS_VERSION,
  functionName: ecs.FAAS_NAME,
  functionArn: ecs.FAAS_ID,
  'duration metrics.durationMs': DURATION,
  'initDuration metrics.initDurationMs': INIT_DURATION,
  'restoreDuration metrics.restoreDurationMs': RESTORE_DURATION,
  'billed_duration_ms billedDuration metrics.billedDurationMs': 'double',
  'billed_restore_duration_ms billedRestoreDuration metrics.billedRestoreDurationMs': 'double',
  'memory_size_mb memorySize metrics.memorySizeMB': 'long',
  'max_memory_used_mb maxMemoryUsed metrics.maxMemoryUsedMB': 'long',
  'produced_bytes metrics.producedBytes': 'long',
  status: STATUS,
  errorType: ecs.ERROR_TYPE,
  'trace_header xrayTraceId tracing.value': TRACE,
  'segmentId tracing.spanId': ecs.SPAN_ID,
  sampled: 'boolean',
  phase: 'keyword',
  runtimeVersion: 'keyword',
  runtimeVersionArn: 'keyword',
  initializationType: 'keyword',
});
const TIME = new Members(PATH, { time: TIMESTAMP });

/** Tabs are sometimes saved as spaces, or as a backslash and a letter. */
const LABEL = /(?:\s|\\[tn])*(?:([A-Z][A-Za-z ]{0,40}): (\[[^\]]{0,200}\]|[^\s\\]+)(?: ms| MB)?|$)/y;
const FIRST_WORD = /^[A-Z_]+/;
const MAX_LABELS = 32;

export function parsePlatformText(text: string, context: ParseContext): LogEvent {
  const word = FIRST_WORD.exec(text)?.[0] ?? '';
  const labels = new JsonNode('object');
  LABEL.lastIndex = word === 'XRAY' ? 0 : word.length;
  let match = LABEL.exec(text);
  for (let count = 0; match?.[1] && count < MAX_LABELS; count++, match = LABEL.exec(text)) {
    const name = match[1];
    const value = match[2] as string;
    labels.append(JsonNode.of(name.endsWith('Id') ? value : typed(value), keyOf(name)));
  }
  const event = RECORD.parse(labels, context);
  for (let unknown = labels.first; unknown; unknown = unknown.next) unknown.key = keyOf(snakeCase(unknown.key.name));
  finish(event, word.toLowerCase());
  if (!match || match[1]) event.put(MESSAGE, text);
  return event;
}

export function parsePlatformJson(root: JsonNode, context: ParseContext): LogEvent | undefined {
  const type = root.get('type')?.value;
  if (typeof type !== 'string' || !type.startsWith('platform.')) return undefined;
  root.take('type');
  const record = root.take('record');
  const event = TIME.parse(root, context);
  if (record?.kind === 'object') {
    RECORD.move(event, record, context);
    adoptMembers(event, record);
  } else if (record && record.kind !== 'string') root.append(record);
  finish(event, snakeCase(type.slice('platform.'.length)));
  if (record?.kind === 'string') event.put(MESSAGE, record.value as string);
  return event;
}

function finish(event: LogEvent, action: string): void {
  event.put(ecs.EVENT_ACTION, action);
  const duration = event.get(DURATION) as number | undefined;
  if (action === 'report') {
    event.put(ecs.FAAS_COLDSTART, (event.get(INIT_DURATION) ?? event.get(RESTORE_DURATION)) !== undefined);
    if (duration !== undefined) event.set(ecs.EVENT_DURATION, Math.round(duration * NANOSECONDS.ms));
  }
  const status = event.get(STATUS);
  const failed = action === 'fault' || (status !== undefined && status !== 'success');
  if (failed || status !== undefined) putOutcome(event, failed);
  event.put(LOG_LEVEL, failed ? 'error' : 'info');
  const shown = duration ?? event.get(INIT_DURATION) ?? event.get(RESTORE_DURATION);
  const summary = shown === undefined ? action.toUpperCase() : `${action.toUpperCase()} ${shown} ms`;
  event.put(MESSAGE, failed && status !== undefined ? `${summary} ${status}` : summary);
}
