import { DATASET, ENVIRONMENT, LOG_LEVEL, MESSAGE, PROJECT, SOURCE_FIELDS, TIMESTAMP } from '../events/core-fields.ts';
import { ERROR_STACK_TRACE } from '../events/ecs-fields.ts';
import { type Document, leavesOf, textAt } from './document.ts';

/** What a person reads of an event. */
export interface Headline {
  readonly time: string;
  readonly level: string;
  readonly project: string;
  readonly message: string;
  /** `name=value` pairs: the few that tell most, or all where there is no message. */
  readonly details: string;
  readonly stackTrace: string;
}

const TELLING = /^(?:app\.|overflow$|http\.request\.method$|http\.response\.status_code$|url\.path$|error\.(?!stack_))/;
const NO_DETAILS = new Set(
  [TIMESTAMP, LOG_LEVEL, PROJECT, ENVIRONMENT, DATASET, ERROR_STACK_TRACE, ...SOURCE_FIELDS].map(({ path }) => path),
);

export function headlineOf(document: Document): Headline {
  const message = textAt(document, MESSAGE.path);
  const stackTrace = textAt(document, ERROR_STACK_TRACE.path);
  const isWorthShowing = (path: string, text: string): boolean => {
    if (path.startsWith('error.') && (message.includes(text) || stackTrace.includes(text))) return false;
    return message ? TELLING.test(path) : !NO_DETAILS.has(path);
  };
  const details = leavesOf(document)
    .filter(([path, value]) => isWorthShowing(path, String(value)))
    .map(([path, value]) => `${path}=${/^[^\s"]+$/.test(String(value)) ? value : JSON.stringify(value)}`);
  return {
    time: textAt(document, TIMESTAMP.path),
    level: textAt(document, LOG_LEVEL.path),
    project: textAt(document, PROJECT.path),
    message,
    details: details.join(' '),
    stackTrace,
  };
}
