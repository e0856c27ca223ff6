import { createHash } from 'node:crypto';
import { messageBody, messageGroupOf, type QueueMessage, queueMessageSchema } from '../envelope/queue-message.ts';
import { publishPayload } from '../forwarder/publish.ts';
import type { Failure, FailureFilter } from './failure.ts';
import type { Places } from './places.ts';
import type { Survey, SurveyOptions } from './survey.ts';
import { type CauseSummary, Tally } from './tally.ts';
import { walk } from './walk.ts';

/** After this many in a row the way back is taken to be shut. */
const MOST_FAULTS_IN_A_ROW = 50;

export interface Replay extends Survey {
  /** What could not be sent and is still kept, with the error as its reason. */
  readonly failed: readonly CauseSummary[];
}

/** Sends failures into the pipeline again. Each is deleted only once the queue or the topic has taken it. */
export async function replayFailures(places: Places, filter: FailureFilter, options: SurveyOptions): Promise<Replay> {
  const [sent, failed] = [new Tally(), new Tally()];
  const redo = redoer(places);
  const hopeless = new AbortController();
  const signal = AbortSignal.any([hopeless.signal, ...(options.signal ? [options.signal] : [])]);
  let faultsInARow = 0;
  const unexamined = await walk(places, filter, { ...options, signal }, async (failure) => {
    if (!failure.redo) {
      failed.add(failure);
      return 'keep';
    }
    try {
      await redo(failure.redo, failure);
    } catch (error) {
      failed.add({ ...failure, reason: (error as Error).message });
      if (++faultsInARow >= MOST_FAULTS_IN_A_ROW) hopeless.abort();
      return 'keep';
    }
    faultsInARow = 0;
    sent.add(failure);
    options.onFailure?.(failure);
    return 'delete';
  });
  return { total: sent.total, causes: sent.causes, failed: failed.causes, unexamined };
}

function redoer(places: Places): (redo: NonNullable<Failure['redo']>, failure: Failure) => Promise<void> {
  const sending = new Map<string, Promise<void>>();
  return (redo, { cause, source }) => {
    if ('event' in redo) return places.forward(redo.event);
    if (cause !== 'refused') return requeue(places, redo.body, source);
    // One object has a record for each request in which documents were refused, and need be read only once.
    const digest = createHash('sha256').update(redo.body).digest('base64');
    return sending.getOrInsertComputed(digest, () => requeue(places, redo.body, source));
  };
}

function requeue({ outlet }: Places, body: string, source: string): Promise<void> {
  const message = ownMessage(body);
  // A parked record holds its payload whole, which can be more than a queue takes.
  if (message?.type === 'payload') return publishPayload(outlet, { ...message, owner: 'replay', logGroup: source });
  return outlet.publish(message ? messageBody(message) : body, messageGroupOf('replay'));
}

function ownMessage(body: string): QueueMessage | undefined {
  try {
    return queueMessageSchema.parse(JSON.parse(body));
  } catch {
    // A notification, or something unknown, goes back as it came.
    return undefined;
  }
}
