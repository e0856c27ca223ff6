import { setImmediate as nextTurn } from 'node:timers/promises';
import { runAlerts } from '../../lambda/alerts/run.ts';
import { parseConfig } from '../../lambda/config/load.ts';
import { toQueryText } from '../../lambda/search/selection.ts';

/** The alerts function's surroundings, with a clock to set and state in memory. Runs interleave at each access. */
export class AlertDesk {
  time = 0;
  /** Targets that refuse messages. */
  down = new Set();
  sent = [];
  #states = new Map();

  constructor(alerts, logs = undefined) {
    const withChannel = Object.entries(alerts).map(([name, alert]) => [
      name,
      { notify: { webhook: 'hook' }, ...alert },
    ]);
    this.alerts = parseConfig({ alerts: Object.fromEntries(withChannel) }).alerts;
    this.services = {
      logs: async () => logs.store,
      now: () => this.time,
      linkTo: (selection) => `https://kibana.example/${toQueryText(selection)}`,
      send: async ({ target }, notice) => {
        await nextTurn();
        if (this.down.has(target)) throw new Error('it answered 500');
        this.sent.push({ target, ...notice });
      },
      storage: {
        read: async (name) => {
          const version = this.#states.get(name);
          await nextTurn();
          return version && { version, value: JSON.parse(version) };
        },
        replace: async (name, version, value) => {
          await nextTurn();
          return this.#states.get(name) === version && Boolean(this.#states.set(name, JSON.stringify(value)));
        },
      },
    };
  }

  runAt(time) {
    this.time = time;
    return runAlerts(this.services, this.alerts);
  }

  /** What has been sent since the last call, as `status values`. */
  take(target = 'hook') {
    const taken = this.sent.filter((notice) => notice.target === target);
    this.sent = this.sent.filter((notice) => notice.target !== target);
    return taken.map(({ status, values }) => [status, ...values.map(String)].join(' '));
  }
}
