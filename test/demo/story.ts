import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { stringify } from 'yaml';
import { MINUTE_MS } from '../../lambda/config/alerts.ts';
import type { ConfigInput } from '../../lambda/config/schema.ts';
import type { Rig } from '../rig/rig.ts';
import type { ScratchCluster } from '../rig/scratch-cluster.ts';
import { startWebhook, type Webhook } from '../support/webhook.ts';

const CLI = fileURLToPath(new URL('../../bin/logferry.ts', import.meta.url));
const LOG_GROUP = '/ecs/payments';
const SECRET = 'logferry/on-call';
const WINDOW_MINUTES = 5;
const LAG_MINUTES = 1;
const REQUESTS_A_MINUTE = 40;
/** How many of each minute's requests fail. */
const WORSENING = [0, 0, 0, 0, 0, 2, 6, 14, 16, 16];
const MENDED = [4, 0, 0, 0, 0, 0, 0];
const STACK_TRACE = `TypeError: Cannot read properties of undefined (reading 'expiry')
    at validateCard (/app/src/cards.js:48:27)
    at charge (/app/src/payments.js:112:9)
    at async handleRequest (/app/src/server.js:31:5)`;

export const STORY_ALERTS: ConfigInput['alerts'] = {
  'payments-failing': {
    project: 'payments',
    query: 'event.outcome:failure',
    outOf: 'http.response.status_code:*',
    above: '10%',
    window: `${WINDOW_MINUTES}m`,
    lag: `${LAG_MINUTES}m`,
    notify: { webhook: SECRET },
  },
};

/** A service fails and is mended, on a stack that has `STORY_ALERTS`. Returns whether the alert told it truly. */
export async function tellStory(rig: Rig, scratch: ScratchCluster): Promise<boolean> {
  const hook = await startWebhook();
  try {
    rig.secrets.put(SECRET, hook.url);
    rig.logs().createGroup(LOG_GROUP);
    await rig.settle();
    const failures: number[] = [];
    console.log(`\nA story, with the clock sped up. This alert is deployed:\n\n${indented(stringify(STORY_ALERTS))}`);
    console.log('The payments service starts to fail');
    for (const failing of WORSENING) await liveMinute(rig, scratch, hook, failures, failing);
    console.log('\n$ logferry search TypeError --project payments --since 15m --limit 1');
    const found = await logferry(scratch, [
      'search',
      'TypeError',
      '--project',
      'payments',
      '--since',
      '15m',
      '--limit',
      '1',
    ]);
    console.log('\nA fix goes out');
    for (const failing of MENDED) await liveMinute(rig, scratch, hook, failures, failing);
    return judgeStory(hook, failures) && found;
  } finally {
    await hook.stop();
  }
}

async function liveMinute(
  rig: Rig,
  scratch: ScratchCluster,
  hook: Webhook,
  failures: number[],
  failing: number,
): Promise<void> {
  const { clock } = rig;
  // Each minute's lines are written at its end, and the next begins.
  const start = Math.floor(clock.now() / MINUTE_MS) * MINUTE_MS;
  clock.skip(start + MINUTE_MS - clock.now());
  const lines = Array.from({ length: REQUESTS_A_MINUTE }, (_, index) =>
    requestLine(start + (index * MINUTE_MS) / REQUESTS_A_MINUTE, (index * 7) % REQUESTS_A_MINUTE < failing),
  );
  rig.logs().write(LOG_GROUP, 'web/1', lines);
  failures.push(failing);
  await rig.settle();
  await scratch.count();

  const heard = hook.received.length;
  // Schedules may fire twice. The message must still come once.
  for (let run = 0; run < 2; run++) rig.events.runSchedules(/Alerts/);
  await rig.settle();
  if (failing > 0)
    console.log(`  ${new Date(start).toISOString().slice(11, 16)}  ${failing} of ${REQUESTS_A_MINUTE} requests fail`);
  for (const { body } of hook.received.slice(heard)) {
    console.log(
      `  ${new Date(clock.now()).toISOString().slice(11, 16)}  the webhook gets: ${body.alert} ${body.status}, ${body.summary}`,
    );
  }
}

function requestLine(time: number, fails: boolean): string {
  const outcome = fails
    ? { level: 'error', msg: 'charge failed', status: 500, err: { type: 'TypeError', stack: STACK_TRACE } }
    : { level: 'info', msg: 'charged', status: 201 };
  return JSON.stringify({ time: new Date(time).toISOString(), method: 'POST', path: '/charges', ...outcome });
}

/** Sets what the webhook got against what the service really did. */
function judgeStory({ received }: Webhook, failures: readonly number[]): boolean {
  const requests = WINDOW_MINUTES * REQUESTS_A_MINUTE;
  const windows = failures.map((_, at) => failures.slice(at, at + WINDOW_MINUTES).reduce((sum, count) => sum + count));
  const failed = windows.find((count) => count > requests / 10) ?? 0;
  const share = `${(100 * failed) / requests}% (${failed} of ${requests})`;
  const statuses = received.map(({ body }) => body.status).join(', ');
  const isRight = received[0]?.body.summary.startsWith(share) ?? false;
  console.log(`\nfailure share as sent: ${share}, which ${isRight ? 'is' : 'is not'} what the alert said`);
  console.log(`messages at the webhook: ${statuses || 'none'}`);
  return isRight && statuses === 'firing, resolved';
}

/** Runs the real CLI on this terminal. */
async function logferry({ url, prefix }: ScratchCluster, args: readonly string[]): Promise<boolean> {
  const cwd = mkdtempSync(join(tmpdir(), 'logferry-demo-'));
  writeFileSync(join(cwd, 'logferry.yaml'), stringify({ indices: { prefix } }));
  const [code] = await once(
    spawn(process.execPath, [CLI, ...args, '--endpoint', url], { cwd, stdio: 'inherit' }),
    'exit',
  );
  rmSync(cwd, { recursive: true });
  return code === 0;
}

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}
