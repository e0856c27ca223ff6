import { createHash } from 'node:crypto';
import type { Alert } from '../config/alerts.ts';
import type { Headline } from '../search/headline.ts';

export const MOST_SAMPLES: number = 3;
const LONGEST_SAMPLE = 700;
const LONGEST_VALUE = 200;
/** When more values than this change at once, one message names them all. */
const MOST_SEPARATE_NOTICES = 10;
const MOST_NAMED_VALUES = 50;

/** A value of the field that an alert goes `by`. Null without `by`, and for events that lack the field. */
export type GroupValue = string | null;

/** One message. It waits in an alert's state and is what a webhook receives, so it is a stored format. */
export interface Notice {
  readonly format: 1;
  /** The same if a message has to be sent again. */
  readonly id: string;
  readonly alert: string;
  /** `failed` and `recovered` are about the alert's query. */
  readonly status: 'firing' | 'resolved' | 'failed' | 'recovered';
  readonly time: string;
  readonly by: string | undefined;
  readonly values: readonly GroupValue[];
  readonly summary: string;
  readonly description: string | undefined;
  readonly samples: readonly string[];
  readonly link: string | undefined;
}

type Content = Pick<Notice, 'summary'> & Partial<Pick<Notice, 'values' | 'samples' | 'link'>>;

export function noticeOf(alert: Alert, status: Notice['status'], time: number, content: Content): Notice {
  const { name, by, description } = alert;
  const { summary, values = [], samples = [], link } = content;
  return {
    format: 1,
    id: createHash('sha256')
      .update(JSON.stringify([name, status, time, values]))
      .digest('hex')
      .slice(0, 32),
    alert: name,
    status,
    time: new Date(time).toISOString(),
    by,
    values: by ? values.slice(0, MOST_NAMED_VALUES).map((value) => value && shorten(value, LONGEST_VALUE)) : [],
    summary,
    description,
    samples,
    link,
  };
}

/** The items for each message: one each, or all in one if they are many. */
export function bundle<Item>(items: readonly Item[]): [Item, ...Item[]][] {
  return items.length > MOST_SEPARATE_NOTICES ? [items as [Item, ...Item[]]] : items.map((item) => [item]);
}

export function sampleOf({ time, level, project, message, details, stackTrace }: Headline): string {
  const heading = [time, level.toUpperCase(), project, message, details].filter(Boolean).join(' ');
  return shorten(`${heading}\n${stackTrace}`.trimEnd(), LONGEST_SAMPLE);
}

export function shorten(text: string, longest: number): string {
  return (text.length > longest ? `${text.slice(0, longest - 1)}…` : text).toWellFormed();
}

export function describeValues({ by, values }: Pick<Notice, 'by' | 'values'>): string {
  return by && values.length > 0 ? `${by}: ${values.map((value) => value ?? '(none)').join(', ')}` : '';
}
