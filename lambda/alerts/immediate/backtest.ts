import type { ImmediateAlert } from '../../config/alerts.ts';
import { TAGS, TIMESTAMP } from '../../events/core-fields.ts';
import { LogEvent } from '../../events/event.ts';
import type { Scalar } from '../../json/node.ts';
import { parseJson } from '../../json/parse.ts';
import type { LogRecord } from '../../records/record.ts';
import type { Source } from '../../records/source.ts';
import { FieldPath } from '../../rules/field-path.ts';
import { compileSourceMatcher, SOURCE_ATTRIBUTES, testsSource } from '../../rules/matching/source-matcher.ts';
import { type Document, textAt, timeOf, valuesAt } from '../../search/document.ts';
import type { LogStore } from '../../search/log-store.ts';
import { newestHits } from '../../search/newest.ts';
import type { Episode } from '../episode.ts';
import type { GroupValue } from '../notice.ts';
import { conditionsOf, roughQueries, SOURCE_FIELD } from './matcher.ts';

/** Runs the stored events that may match past the same conditions as the consumer does. */
export async function backtestImmediate(
  store: LogStore,
  alert: ImmediateAlert,
  since: number,
  until: number,
): Promise<Episode[]> {
  const conditions = conditionsOf(alert);
  const paths = [...new Set(conditions.map(({ subject }) => subject))].map((path) => new FieldPath(path));
  const matchSource = compileSourceMatcher([alert.match]);
  const matches = (document: Document): boolean => {
    if (testsSource(alert.match) && matchSource(sourceOf(document)).length === 0) return false;
    const event = eventOf(document, paths);
    return conditions.every(({ holds }) => holds(event));
  };
  const needed = [TIMESTAMP, ...Object.values(SOURCE_FIELD), ...paths].map(({ path }) => path).concat(alert.by ?? []);

  const episodes: Episode[] = [];
  const latest = new Map<GroupValue, { episode: Episode; events: number; quietAt: number }>();
  const selection = { queries: roughQueries(alert), from: since, to: until };
  for await (const hits of newestHits(store, selection, Number.POSITIVE_INFINITY, { _source: needed })) {
    for (const { _source: document } of hits.filter(({ _source }) => matches(_source))) {
      const time = timeOf(document);
      const [found] = alert.by ? valuesAt(document, alert.by) : [];
      const value = found === undefined ? null : String(found);
      let run = latest.get(value);
      if (!run || time >= run.quietAt) {
        run = { episode: { value, firedAt: time, summary: '' }, events: 0, quietAt: 0 };
        latest.set(value, run);
        episodes.push(run.episode);
      }
      run.events++;
      run.quietAt = time + alert.throttleMs;
      run.episode.resolvedAt = run.quietAt <= until ? run.quietAt : undefined;
      run.episode.summary = `${run.events} matching ${run.events === 1 ? 'event' : 'events'}`;
    }
  }
  return episodes;
}

function sourceOf(document: Document): Source {
  const names = SOURCE_ATTRIBUTES.map((name) => [name, textAt(document, SOURCE_FIELD[name].path) || undefined]);
  return { identity: '', ...Object.fromEntries(names) };
}

function eventOf(document: Document, paths: readonly FieldPath[]): LogEvent {
  // Conditions never look at the record.
  const event = new LogEvent({} as LogRecord);
  for (const { field } of paths) {
    if (!field) continue;
    const values = valuesAt(document, field.path) as Scalar[];
    event.setAll(field, field.type === 'date' ? values.map((value) => Date.parse(String(value))) : values);
  }
  event.tags = valuesAt(document, TAGS.path) as string[];
  event.dataPath = 'aws';
  [event.data, event.app, event.labels] = ['aws', 'app', 'labels'].map((root) =>
    parseJson(JSON.stringify(document[root] ?? {})),
  );
  return event;
}
