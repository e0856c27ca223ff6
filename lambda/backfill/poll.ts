import { catchUp } from './catch-up.ts';
import { pollBuckets } from './poll-buckets.ts';
import { pollGroups } from './poll-groups.ts';
import type { Poller } from './ports.ts';
import { Shift } from './shift.ts';

/** Ends well before the schedule fires again. */
const SHIFT_MS = 40_000;

/** What the poller does each minute. Whatever is unfinished or has failed is taken up again the next time. */
export async function poll(poller: Poller): Promise<Shift> {
  const shift = new Shift(poller.clock, { ms: SHIFT_MS });
  const duties = [
    { name: 'new log groups', work: catchUp },
    { name: 'polled log groups', work: pollGroups },
    { name: 'polled buckets', work: pollBuckets },
  ];
  await shift.workOn(duties, ({ work }) => work(poller, shift));
  return shift;
}
