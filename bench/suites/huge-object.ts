import { consumer } from '../harness/sides.ts';
import { type Pass, Testbed } from '../harness/testbed.ts';
import { atLeast, type Report } from '../report.ts';
import { type Settings, USUAL_EVENTS } from '../settings.ts';
import { memoryTarget } from '../targets.ts';
import { hugeObject } from '../workloads/huge-object.ts';

const HUGE_BYTES = 5e9;
const MODEST_BYTES = 50e6;
/** The function's timeout, as a share of the time that the object needs: too little on any machine. */
const SHARE_OF_TIME = 0.75;

interface Run extends Pass {
  readonly bytes: number;
}

/** The huge object is read twice: in one invocation, then in several. The difference is the cost of re-inflating. */
export async function hugeObjectSuite(settings: Settings): Promise<Report> {
  await using testbed = await Testbed.start(settings);
  const ship = async (bytes: number, timeoutMs?: number, times = 1): Promise<Run> => {
    const input = hugeObject(bytes, { seed: settings.seed, endTime: Date.now() });
    const { process } = await testbed.launch(consumer());
    const messages = new Array<string>(times).fill(input.messages[0] as string);
    const pass = await testbed.ship([process], { ...input, messages, events: input.events * times }, timeoutMs);
    process.stop();
    return { ...pass, bytes: bytes * times };
  };

  const hugeBytes = (HUGE_BYTES * settings.events) / USUAL_EVENTS;
  const modest = await ship(MODEST_BYTES);
  // A process that runs for a second has not settled yet. This tells that apart from what an object's size costs.
  const repeated = await ship(MODEST_BYTES, undefined, Math.ceil(hugeBytes / MODEST_BYTES));
  const whole = await ship(hugeBytes);
  const continued = await ship(hugeBytes, Math.round(whole.wallSeconds * 1000 * SHARE_OF_TIME));

  return {
    title: 'One gzip object of JSON lines, each run in a new process',
    rows: Object.entries({ modest, repeated, whole, continued }).map(
      ([run, { bytes, invocations, cpuSeconds, peakMiB }]) => ({
        run,
        'inflated MB': bytes / 1e6,
        invocations,
        'CPU seconds': cpuSeconds,
        'CPU % of whole': Math.round((100 * cpuSeconds) / whole.cpuSeconds),
        'peak MiB': Math.round(peakMiB),
        'over modest': peakMiB / modest.peakMiB,
      }),
    ),
    targets: [
      atLeast('continuations', continued.invocations - 1, 1),
      memoryTarget('the huge object', Math.max(whole.peakMiB, continued.peakMiB)),
    ],
  };
}
