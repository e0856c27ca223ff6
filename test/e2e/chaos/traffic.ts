import { gzipSync } from 'node:zlib';
import type { Random } from '../../../bench/workloads/random.ts';
import type { Rig } from '../../rig/rig.ts';

export const ROUTES = ['direct', 'sns', 'eventbridge'] as const;
export const LOG_GROUPS: readonly string[] = ['/chaos/orders', '/chaos/search'];

export interface Stored {
  readonly message?: string;
  readonly app?: { readonly serial?: number };
  readonly aws?: {
    readonly cloudwatch?: { readonly log_group?: string };
    readonly s3?: { readonly object?: { readonly key?: string } };
  };
}

export interface Discrepancies {
  readonly missing: number;
  /** Stored twice, altered, or never sent. */
  readonly surplus: number;
  readonly examples: readonly string[];
}

/** Sends seeded lines by every route, and remembers what each should look like in the cluster. */
export class Traffic {
  readonly #rig: Rig;
  readonly #random: Random;
  readonly #expected = new Map<string, number>();
  #serial = 0;

  constructor(rig: Rig, random: Random) {
    this.#rig = rig;
    this.#random = random;
  }

  /** About a dozen payloads and objects of uneven size. */
  send(events: number): void {
    const random = this.#random;
    for (let left = events; left > 0;) {
      const count = Math.min(left, random.int(1, Math.ceil(events / 6)));
      left -= count;
      if (random.chance(0.4)) {
        const group = random.pick(LOG_GROUPS);
        this.#rig.logs().write(group, `task-${random.int(1, 3)}`, this.#lines(group, count));
      } else {
        const compressed = random.chance(0.7);
        const key = `${random.pick(['billing', 'edge'])}/${this.#serial}.log${compressed ? '.gz' : ''}`;
        const text = `${this.#lines(key, count).join('\n')}\n`;
        this.#rig.s3.put(`chaos-${random.pick(ROUTES)}`, key, compressed ? gzipSync(text, { level: 1 }) : text);
      }
    }
  }

  /** Compares by source, text and fields. */
  compare(stored: readonly Stored[]): Discrepancies {
    const balance = new Map(this.#expected);
    for (const { aws, message, app } of stored) {
      const key = fingerprint(aws?.cloudwatch?.log_group ?? aws?.s3?.object?.key, message, app?.serial);
      balance.set(key, (balance.get(key) ?? 0) - 1);
    }
    const wrong = [...balance].filter(([, count]) => count !== 0);
    return {
      missing: wrong.reduce((sum, [, count]) => sum + Math.max(0, count), 0),
      surplus: wrong.reduce((sum, [, count]) => sum + Math.max(0, -count), 0),
      examples: wrong.slice(0, 5).map(([key, count]) => `${count > 0 ? 'missing' : 'surplus'}: ${key}`),
    };
  }

  /** One line in twenty repeats the one before, and must be stored again all the same. */
  #lines(source: string, count: number): string[] {
    const structured = this.#random.chance(0.5);
    let message = '';
    return Array.from({ length: count }, () => {
      if (!message || !this.#random.chance(0.05)) message = `order ${++this.#serial} für ${this.#random.token(12)}`;
      const key = fingerprint(source, message, structured ? this.#serial : undefined);
      this.#expected.set(key, (this.#expected.get(key) ?? 0) + 1);
      return structured ? JSON.stringify({ level: 'info', msg: message, serial: this.#serial }) : message;
    });
  }
}

function fingerprint(...parts: unknown[]): string {
  return parts.join(' | ');
}
