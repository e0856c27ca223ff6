import type { Tags } from './selection.ts';

export interface LogGroup {
  readonly name: string;
  /** Tells a group from an earlier one of the same name. */
  readonly createdAt: number;
  readonly logClass: string;
}

export interface Filter {
  readonly name: string;
  readonly destinationArn: string;
  readonly pattern: string;
}

export interface LogGroupPage {
  /** In the order of their names. */
  readonly groups: readonly LogGroup[];
  readonly nextToken?: string | undefined;
}

/** CloudWatch Logs. An error has the service's name for it, such as `ThrottlingException`. */
export interface LogsApi {
  listGroups(from: { readonly prefix?: string; readonly nextToken?: string | undefined }): Promise<LogGroupPage>;
  listFilters(group: string): Promise<readonly Filter[]>;
  listTags(group: string): Promise<Tags>;
  putFilter(group: string, filter: Filter): Promise<void>;
  deleteFilter(group: string, name: string): Promise<void>;
}

export interface Clock {
  now(): number;
  sleep(ms: number): Promise<void>;
}

/** Just under the quotas, which are per account and region: 10 calls a second to list groups, 5 for the others. */
const LISTING_GAP_MS = 110;
const CALL_GAP_MS = 220;
const MOST_TRIES = 5;

/** Spaces calls within a quota, and slows down when other callers use it up. */
export function pace<Input extends unknown[], Output>(
  clock: Clock,
  gapMs: number,
  call: (...input: Input) => Promise<Output>,
): (...input: Input) => Promise<Output> {
  let nextTurn = 0;
  return async (...input) => {
    for (let tries = 1; ; tries++) {
      const now = clock.now();
      const turn = Math.max(now, nextTurn);
      nextTurn = turn + gapMs;
      if (turn > now) await clock.sleep(turn - now);
      try {
        return await call(...input);
      } catch (error) {
        if ((error as Error).name !== 'ThrottlingException' || tries === MOST_TRIES) throw error;
        nextTurn = Math.max(nextTurn, clock.now() + gapMs * 2 ** tries);
      }
    }
  };
}

/** Each kind of call has a quota of its own. */
export function paced(api: LogsApi, clock: Clock): LogsApi {
  return {
    listGroups: pace(clock, LISTING_GAP_MS, api.listGroups),
    listFilters: pace(clock, CALL_GAP_MS, api.listFilters),
    listTags: pace(clock, CALL_GAP_MS, api.listTags),
    putFilter: pace(clock, CALL_GAP_MS, api.putFilter),
    deleteFilter: pace(clock, CALL_GAP_MS, api.deleteFilter),
  };
}
