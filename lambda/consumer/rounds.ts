import type { Delivery } from './ports.ts';

/**
 * Splits a batch into rounds, each deleted before the next starts. New messages go together, first. One that has been
 * here before may be what crashed the function, so those go in random order in rounds that double in size: a
 * batch-mate soon gets out ahead of the culprit, and a backlog after an outage still drains in a few requests.
 */
export function planRounds(deliveries: readonly Delivery[]): Delivery[][] {
  const fresh = deliveries.filter(({ receiveCount }) => receiveCount <= 1);
  const suspects = deliveries
    .filter(({ receiveCount }) => receiveCount > 1)
    .map((delivery) => ({ delivery, lot: Math.random() }))
    .sort((a, b) => a.lot - b.lot)
    .map(({ delivery }) => delivery);
  const rounds = fresh.length > 0 ? [fresh] : [];
  for (let size = 1; suspects.length > 0; size *= 2) rounds.push(suspects.splice(0, size));
  return rounds;
}
