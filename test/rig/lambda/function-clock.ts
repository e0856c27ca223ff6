import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import promises from 'node:timers/promises';

/** How long a sleep that is skipped really takes, so that replies under way can come in first. */
const SKIPPED_SLEEP_MS = 5;

export interface FunctionClock {
  readonly skippedMs: number;
  /** Whether `setTimeout` of `node:timers/promises` moves the clock on instead of waiting. */
  skipSleeps: boolean;
  skip(ms: number): void;
}

/** Lets this process's dates and timers jump forward. The time-outs of sockets stay real. */
export function installFunctionClock(): FunctionClock {
  const real = { Date, setTimeout, clearTimeout, performanceNow: performance.now.bind(performance) };
  const pending = new Map<NodeJS.Timeout, { due: number; fire: () => void; sooner?: NodeJS.Timeout }>();
  const clock = {
    skippedMs: 0,
    skipSleeps: false,
    skip(ms: number): void {
      if (ms <= 0) return;
      clock.skippedMs += Math.ceil(ms);
      for (const [timer, entry] of [...pending].sort(([, a], [, b]) => a.due - b.due)) {
        real.clearTimeout(timer);
        real.clearTimeout(entry.sooner);
        entry.sooner = real.setTimeout(entry.fire, Math.max(0, entry.due - now()));
      }
    },
  };
  const now = (): number => real.Date.now() + clock.skippedMs;

  const clear = (timer: NodeJS.Timeout): void => {
    real.clearTimeout(timer);
    real.clearTimeout(pending.get(timer)?.sooner);
    pending.delete(timer);
  };
  const set = (callback: (...args: unknown[]) => void, ms = 0, ...args: unknown[]): NodeJS.Timeout => {
    const fire = (): void => {
      pending.delete(timer);
      callback(...args);
    };
    const timer = real.setTimeout(fire, ms);
    pending.set(timer, { due: now() + ms, fire });
    return timer;
  };
  const sleep = (ms = 0, value?: unknown, { signal }: { signal?: AbortSignal } = {}): Promise<unknown> =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const due = now() + ms;
      const shortcut = clock.skipSleeps ? real.setTimeout(() => clock.skip(due - now()), SKIPPED_SLEEP_MS) : undefined;
      const abort = (): void => {
        clear(timer);
        real.clearTimeout(shortcut);
        reject(new DOMException('The operation was aborted', { name: 'AbortError', cause: signal?.reason }));
      };
      const timer = set(() => {
        signal?.removeEventListener('abort', abort);
        resolve(value);
      }, ms);
      signal?.addEventListener('abort', abort);
    });

  for (const holder of [globalThis, timers]) Object.assign(holder, { setTimeout: set, clearTimeout: clear });
  Object.assign(promises, { setTimeout: sleep });
  syncBuiltinESMExports();
  AbortSignal.timeout = (ms) => {
    const controller = new AbortController();
    set(() => controller.abort(new DOMException('The operation timed out', 'TimeoutError')), ms);
    return controller.signal;
  };
  performance.now = () => real.performanceNow() + clock.skippedMs;
  globalThis.Date = new Proxy(real.Date, {
    construct: (target, args, newTarget) => Reflect.construct(target, args.length > 0 ? args : [now()], newTarget),
    get: (target, key) => (key === 'now' ? now : Reflect.get(target, key)),
  });
  return clock;
}
