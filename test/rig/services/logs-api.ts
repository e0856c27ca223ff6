import type * as Sdk from '@aws-sdk/client-cloudwatch-logs';
import type { Cloud } from '../cloud.ts';
import { type Api, AwsError, type Call, jsonApi } from '../gateway/protocols.ts';
import { compileFilterPattern } from './log-filter-pattern.ts';
import type { LogEvent, LogGroup, Logs, SubscriptionFilter } from './logs.ts';

const GROUPS_PER_PAGE = 50;
const EVENTS_PER_PAGE = 10_000;
const BYTES_PER_PAGE = 2 ** 20;

interface Named {
  readonly logGroupName?: string | undefined;
  readonly logGroupIdentifier?: string | undefined;
  readonly resourceArn?: string | undefined;
}

export class LogsApi {
  /** Calls a second that one account may make of an operation. */
  readonly quotas: Record<string, number> = {
    DescribeLogGroups: 10,
    DescribeSubscriptionFilters: 5,
    PutSubscriptionFilter: 5,
    DeleteSubscriptionFilter: 5,
    ListTagsForResource: 5,
    FilterLogEvents: 10,
  };
  throttled = 0;
  readonly #cloud: Cloud;
  readonly #allowances = new Map<string, { calls: number; at: number }>();

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
  }

  api(): Api {
    const onGroup = <Input extends Named>(
      name: string,
      act: (input: Input, group: LogGroup, logs: Logs) => unknown,
    ) => ({
      [name]: (input: Input, call: Call) => {
        const groupName = (input.logGroupName ?? input.logGroupIdentifier ?? input.resourceArn ?? '').replace(
          /^arn:.*?:log-group:/,
          '',
        );
        // Tagging calls name a group by its plain ARN, and the others by that of its streams.
        const logs = this.#admit(name, call, name === 'ListTagsForResource' ? groupName : `${groupName}:log-stream:`);
        return act(input, logs.group(groupName), logs);
      },
    });
    return jsonApi({
      DescribeLogGroups: (input: Sdk.DescribeLogGroupsRequest, call) =>
        describeGroups(input, this.#admit('DescribeLogGroups', call, ':log-stream:')),
      ...onGroup('ListTagsForResource', (_input, { tags }) => ({ tags })),
      ...onGroup('DescribeSubscriptionFilters', (input: Sdk.DescribeSubscriptionFiltersRequest, group) => ({
        subscriptionFilters: [...group.filters.values()]
          .filter(({ filterName }) => filterName.startsWith(input.filterNamePrefix ?? ''))
          .map((filter) => ({ ...filter, logGroupName: group.name })),
      })),
      ...onGroup('PutSubscriptionFilter', (input: Named & SubscriptionFilter, group, logs) =>
        logs.putFilter(group.name, input),
      ),
      ...onGroup('DeleteSubscriptionFilter', ({ filterName = '' }: Sdk.DeleteSubscriptionFilterRequest, group) => {
        if (!group.filters.delete(filterName))
          throw new AwsError('ResourceNotFoundException', 'There is no such filter.');
      }),
      ...onGroup('FilterLogEvents', filterEvents),
      ...onGroup('CreateLogStream', () => ({})),
      ...onGroup('PutLogEvents', ({ logStreamName = '', logEvents = [] }: Sdk.PutLogEventsRequest, group, logs) => {
        for (const { message = '', timestamp } of logEvents)
          logs.write(group.name, logStreamName, [message], timestamp);
      }),
    });
  }

  #admit(operation: string, { caller }: Call, resource: string): Logs {
    const { iam, clock } = this.#cloud;
    const logs = this.#cloud.logs(caller.account);
    iam.require(caller, `logs:${operation}`, logs.arnOf(resource));
    const quota = this.quotas[operation];
    if (quota === undefined) return logs;
    const key = `${caller.account} ${operation}`;
    const now = clock.now();
    const last = this.#allowances.get(key) ?? { calls: quota, at: now };
    const calls = Math.min(quota, last.calls + ((now - last.at) * quota) / 1000);
    if (calls < 1) {
      this.throttled++;
      throw new AwsError('ThrottlingException', 'Rate exceeded');
    }
    this.#allowances.set(key, { calls: calls - 1, at: now });
    return logs;
  }
}

function describeGroups(input: Sdk.DescribeLogGroupsRequest, logs: Logs): object {
  const {
    logGroupNamePrefix = '',
    logGroupNamePattern,
    logGroupClass,
    nextToken = '',
    limit = GROUPS_PER_PAGE,
  } = input;
  if (limit > GROUPS_PER_PAGE)
    throw new AwsError('InvalidParameterException', `limit must be at most ${GROUPS_PER_PAGE}`);
  const after = Buffer.from(nextToken, 'base64').toString();
  const groups = [...logs.groups.values()]
    .filter(
      ({ name }) => name > after && name.startsWith(logGroupNamePrefix) && name.includes(logGroupNamePattern ?? ''),
    )
    .filter(({ name }) => input.logGroupIdentifiers?.includes(name) ?? true)
    .filter(({ logClass }) => logClass === (logGroupClass ?? logClass))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return {
    logGroups: groups.slice(0, limit).map(({ name, arn, creationTime, logClass }) => ({
      logGroupName: name,
      arn: `${arn}:*`,
      creationTime,
      ...(!logGroupNamePattern && { logGroupArn: arn, logGroupClass: logClass }),
    })),
    nextToken: groups.length > limit ? Buffer.from(groups[limit - 1]?.name ?? '').toString('base64') : undefined,
  };
}

function filterEvents(input: Sdk.FilterLogEventsRequest, group: LogGroup): object {
  const { startTime = 0, endTime = Infinity, nextToken, limit = EVENTS_PER_PAGE } = input;
  const accepts = compileFilterPattern(input.filterPattern ?? '');
  const inStream = (stream: string): boolean =>
    stream.startsWith(input.logStreamNamePrefix ?? '') && (input.logStreamNames?.includes(stream) ?? true);
  const found = group.events
    .filter(({ id, timestamp }) => id > (nextToken ?? '') && timestamp >= startTime && timestamp <= endTime)
    .filter(({ stream, message }) => inStream(stream) && accepts(message))
    .sort((a, b) => (a.id < b.id ? -1 : 1));
  // A page can be empty though more follow. The first always is, to catch a reader that stops there.
  if (nextToken === undefined && found.length > 0) return { events: [], nextToken: '0' };
  const page: LogEvent[] = [];
  for (let bytes = 0; page.length < Math.min(limit, found.length) && bytes < BYTES_PER_PAGE;) {
    const event = found[page.length] as LogEvent;
    page.push(event);
    bytes += event.message.length;
  }
  return {
    events: page.map(({ id, stream, ...event }) => ({ ...event, eventId: id, logStreamName: stream })),
    nextToken: page.length < found.length ? page.at(-1)?.id : undefined,
  };
}
