import { call } from '../../../lambda/cluster/cluster.ts';
import { LogStore } from '../../../lambda/search/log-store.ts';
import { objectInput } from '../../support/pipeline.ts';
import { World } from '../indices/world.ts';

export const MINUTE = 60_000;
/** Noon on the first day of a `World`. */
export const NOON = Date.UTC(2026, 2, 1, 12);

/** Logs that have been through the real pipeline. */
export class Logs extends World {
  #objects = 0;

  get store() {
    return new LogStore(this.cluster, this.config);
  }

  /** Each event is the JSON of a line, with its `time` in minutes from noon. */
  async write(project, events, { refresh = true, sourceTime = NOON } = {}) {
    const lines = events.map(({ time = 0, ...rest }) =>
      JSON.stringify({ time: new Date(NOON + time * MINUTE).toISOString(), ...rest }),
    );
    await this.ship([objectInput(lines.join('\n'), { key: `${project}/${this.#objects++}.log`, sourceTime })]);
    if (refresh) await this.refresh();
  }

  refresh() {
    return call(this.cluster, { method: 'POST', path: `/${this.prefix}-*/_refresh` });
  }
}

export function repeat(count, event) {
  return Array.from({ length: count }, (_, index) => (typeof event === 'function' ? event(index) : event));
}

export async function messagesOf(pages) {
  const messages = [];
  for await (const hits of pages) messages.push(...hits.map(({ _source }) => _source.message));
  return messages;
}
