import * as core from '../events/core-fields.ts';
import type { LogEvent } from '../events/event.ts';
import type { Field } from '../events/field.ts';
import { JsonNode } from '../json/node.ts';
import type { Source } from '../records/source.ts';
import type { SourceRules } from '../rules/rule-set.ts';

/** Returns a function that puts on an event where it came from, over anything that its line may have said. */
export function sourceStamp(source: Source, rules: SourceRules): (event: LogEvent) => void {
  const known: [Field, string | undefined][] = [
    [core.PROJECT, rules.project],
    [core.ENVIRONMENT, rules.environment],
    [core.ACCOUNT, source.account],
    [core.REGION, source.region],
    [core.LOG_GROUP, source.logGroup],
    [core.LOG_STREAM, source.logStream],
    [core.BUCKET, source.bucket],
    [core.OBJECT_KEY, source.key],
    [core.FILE_PATH, source.file],
  ];
  const stamps = known.flatMap(([field, value]) => (value ? [{ field, value }] : []));
  const labels = source.labels && new JsonNode('object');
  for (const [name, value] of Object.entries(source.labels ?? {})) labels?.set(name, value);

  return (event) => {
    const { record } = event;
    if (!event.has(core.TIMESTAMP)) event.put(core.TIMESTAMP, record.sourceTime);
    for (const { field, value } of stamps) event.put(field, value);
    event.labels = labels;
    if (record.truncated || event.tags?.includes('truncated')) {
      event.tag('truncated');
      if (record.eventId === undefined) event.put(core.LOG_OFFSET, record.position);
      else event.put(core.CLOUDWATCH_EVENT_ID, record.eventId);
    }
  };
}
