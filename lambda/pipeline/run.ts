import pLimit from 'p-limit';
import { Dispatcher } from '../bulk/dispatcher.ts';
import { UnreadableError } from '../bytes/unreadable.ts';
import type { Job, JobInput } from './job.ts';
import { isTiny, openAhead } from './open-ahead.ts';
import { pauseAfter } from './pause.ts';
import { readObject } from './read-object.ts';
import { readPayload } from './read-payload.ts';
import { Shipment } from './shipment.ts';
import type { Reading, Stages } from './stages.ts';
import { takingTurns } from './turns.ts';

/**
 * Reading is work for the CPU, so more readers would only keep more half-read input in memory. Tiny inputs are exempt:
 * side by side they take turns at each wait, so a stage runs for all of them while its code is in the processor's cache.
 */
const MOST_READERS = 2;

/** In epoch milliseconds: when to stop reading, and when to stop waiting for what is under way. */
export interface Deadline {
  readonly stopReadingAt: number;
  readonly giveUpAt: number;
}

export interface RunOptions {
  /** How many jobs to have open at once. With one, documents come in the order of the input. */
  readonly concurrency: number;
  readonly deadline?: Deadline | undefined;
  /** Called with the shipments before work starts, so that their books can be watched. */
  readonly onStart?: ((shipments: readonly Shipment[]) => void) | undefined;
}

export class OutOfTimeError extends Error {
  override readonly name = 'OutOfTimeError';
}

/**
 * The whole pipeline: each job's bytes become records, events and documents, which share bulk requests. It never
 * rejects. Each job's shipment says how far it got and what stood in the way.
 */
export async function runJobs<J extends Job>(
  stages: Stages,
  jobs: readonly J[],
  options: RunOptions,
): Promise<Shipment<J>[]> {
  const shipments = jobs.map((job) => new Shipment(job));
  options.onStart?.(shipments);
  await ship(stages, shipments, options);

  // Documents whose index was sealed or removed meanwhile must be written anew, for the index that takes its place.
  const retries = new Map<Shipment<J>, Shipment<J>>();
  for (const shipment of shipments) {
    if (!shipment.displacedFrom) continue;
    for (const target of shipment.displacedFrom) stages.placement.invalidate(target);
    retries.set(shipment, new Shipment(shipment.job, shipment.books));
  }
  if (retries.size > 0) await ship(stages, [...retries.values()], options);
  return shipments.map((shipment) => retries.get(shipment) ?? shipment);
}

async function ship(
  stages: Stages,
  shipments: readonly Shipment[],
  { concurrency, deadline }: RunOptions,
): Promise<void> {
  const dispatcher = new Dispatcher(stages.carrier);
  const { halted } = dispatcher;
  const stopReadingAt = deadline?.stopReadingAt ?? Number.POSITIVE_INFINITY;
  const giveUp = (): void => dispatcher.halt(new OutOfTimeError('time ran out with requests still open'));
  const timer = deadline && setTimeout(giveUp, deadline.giveUpAt - Date.now());

  const opened = pLimit(concurrency);
  const smallReaders = takingTurns(Math.min(concurrency, MOST_READERS));
  const largeReader = concurrency > 1 ? pLimit(1) : smallReaders;
  const reads = shipments.map((shipment) => {
    const { job } = shipment;
    const shouldStop = (): boolean => halted.aborted || shipment.failure !== undefined || Date.now() >= stopReadingAt;
    const reading: Reading = { stages, dispatcher, shipment, shouldStop };
    if (job.atHand) return read(reading);
    if (job.large || !job.remote) return (job.large ? largeReader : smallReaders)(() => read(reading));
    return opened(async () => {
      if (shouldStop()) return;
      const opening = openAhead(job);
      if (await opening.then(isTiny, () => false)) await read(reading, opening);
      else await smallReaders(() => read(reading, opening));
    });
  });
  // A read that hangs must not keep the outcome of the others from being reported.
  await Promise.race([Promise.all(reads), new Promise((resolve) => halted.addEventListener('abort', resolve))]);
  await dispatcher.drain();
  clearTimeout(timer);

  for (const shipment of shipments) if (halted.aborted && !shipment.readToEnd) shipment.cutShort(halted.reason);
}

async function read(reading: Reading, opening?: Promise<JobInput>): Promise<void> {
  const { shipment, dispatcher } = reading;
  if (dispatcher.isFull) await dispatcher.room();
  // What is open must be read, if only as far as to let go of it.
  if (!opening && reading.shouldStop()) return;
  shipment.startedAt = Date.now();
  // Asked before opening, which uses up what was at hand.
  const mustPause = !shipment.job.atHand;
  try {
    const input = await (opening ?? shipment.job.open());
    if ('payload' in input) {
      const length = await readPayload(reading, input);
      shipment.books.bytes += length;
      shipment.readToEnd = true;
      if (mustPause) await pauseAfter(length);
    } else {
      shipment.readToEnd = await readObject(reading, input);
    }
  } catch (error) {
    if (error instanceof UnreadableError) {
      shipment.unreadable = error;
      shipment.readToEnd = true;
    } else shipment.fail(error);
  }
}
