import type { Channel } from '../config/alerts.ts';
import type { LogStore } from '../search/log-store.ts';
import type { Selection } from '../search/selection.ts';
import type { Notice } from './notice.ts';
import type { StateStorage } from './state.ts';

export interface AlertServices {
  readonly storage: StateStorage;
  /** Connecting can fail too, and that is a failure of the query. */
  logs(): Promise<LogStore>;
  /** Rejects unless the channel took the message. */
  send(channel: Channel, notice: Notice): Promise<void>;
  /** Undefined if the address of Kibana is not known. */
  linkTo(selection: Selection & { readonly from: number; readonly to: number }): string | undefined;
  now(): number;
}
