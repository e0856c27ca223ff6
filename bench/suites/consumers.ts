import { availableParallelism } from 'node:os';
import { contest, type Entrant, inputFor, warmUpFor } from '../harness/contest.ts';
import { consumer } from '../harness/sides.ts';
import type { Report } from '../report.ts';
import type { Settings } from '../settings.ts';
import { times } from '../workloads/random.ts';
import { CLOUDWATCH } from '../workloads/workloads.ts';

const CLUSTER_MS = 250;

/** A check on the capacity model. Consumers add up only while this machine has a core for them. */
export async function consumersSuite(settings: Settings): Promise<Report> {
  const { events, messages } = inputFor(CLOUDWATCH, settings, settings.events);
  const warmUp = warmUpFor(CLOUDWATCH, settings, settings.events / 8);
  // The input once for each consumer, because a few large batches would not divide evenly among them.
  const sharing = (processes: number): Entrant => ({
    side: consumer(),
    input: { events: events * processes, messages: times(processes, () => messages).flat(), objects: [] },
    processes,
  });
  const results = await contest(
    settings,
    { title: 'consumers', warmUp, latency: { s3Ms: 0, clusterMs: CLUSTER_MS } },
    { one: sharing(1), two: sharing(2), four: sharing(4) },
  );
  return {
    title: `CloudWatch payloads by the clock, into a cluster that takes ${CLUSTER_MS} ms (${availableParallelism()} cores)`,
    rows: Object.entries(results).map(([consumers, { perSecond, perCpuSecond, last }]) => ({
      consumers,
      'events a second': perSecond,
      'times one consumer': perSecond / results.one.perSecond,
      'cores busy': perSecond / perCpuSecond,
      invocations: last.invocations,
      'bulk requests': last.received.requests,
    })),
    targets: [],
  };
}
