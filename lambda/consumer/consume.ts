import type { Deadline } from '../pipeline/run.ts';
import { Invocation, type Services } from './invocation.ts';
import { backOffSeconds } from './next-step.ts';
import type { Delivery } from './ports.ts';
import { planRounds } from './rounds.ts';

export interface Consumed {
  /** Every other message of the batch may be deleted. */
  readonly unfinished: readonly Delivery[];
  readonly invocation: Invocation;
}

/** Ships a batch of messages in the time that is left, and puts off those that it cannot finish. */
export async function consume(
  services: Services,
  deliveries: readonly Delivery[],
  remainingMs: number,
): Promise<Consumed> {
  const { queue, stages, log } = services;
  const deadline = deadlineIn(remainingMs);
  const invocation = new Invocation(services, deadline);
  const returns = new Map<Delivery, number>();
  // Failing to hurry a message along costs only time: it comes back after the visibility timeout all the same.
  const tolerate = (error: Error): void => log.warn('the queue refused a request', { error: error.message });

  let outage = stages.carrier.ailing ? await stages.carrier.probe() : undefined;
  if (outage) invocation.noteFault(outage, 'queue');
  const rounds = planRounds(deliveries);
  for (const round of rounds) {
    if (outage) {
      for (const delivery of round) returns.set(delivery, backOffSeconds(delivery));
      continue;
    }
    const unfinished = await invocation.ship(round);
    for (const [delivery, afterSeconds] of unfinished) returns.set(delivery, afterSeconds);
    if (round !== rounds.at(-1))
      await queue.delete(round.filter((delivery) => !unfinished.has(delivery))).catch(tolerate);
    const clusterAtFault = unfinished.size > 0 && invocation.faults.values().some((fault) => fault.fromCluster);
    if (clusterAtFault && Date.now() < deadline.stopReadingAt) outage = await stages.carrier.probe();
  }

  await queue.handBack([...returns].map(([delivery, afterSeconds]) => ({ delivery, afterSeconds }))).catch(tolerate);
  for (const [fault, { messages, source }] of invocation.faults)
    log.warn('will be tried again', { fault, messages, source });
  return { unfinished: [...returns.keys()], invocation };
}

/** The last of the time is for requests under way to finish, and the very last for parking and queueing. */
function deadlineIn(remainingMs: number): Deadline {
  const end = Date.now() + remainingMs;
  return {
    stopReadingAt: end - Math.min(30_000, remainingMs * 0.4),
    giveUpAt: end - Math.min(8000, remainingMs * 0.15),
  };
}
