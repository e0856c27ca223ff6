import { randomUUID } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { regionalArn } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { REGION } from '../environment.ts';
import { AwsError } from '../gateway/protocols.ts';
import type { ServicePrincipal } from '../iam/policy.ts';
import { compileFilterPattern } from './log-filter-pattern.ts';

const LARGEST_DELIVERY = 2 ** 20;
const LARGEST_CRITERIA = 25 * 1024;
const EVENT_OVERHEAD = 26;

export interface LogEvent {
  readonly id: string;
  readonly timestamp: number;
  readonly message: string;
  readonly stream: string;
  readonly ingestionTime: number;
}

export interface SubscriptionFilter {
  readonly filterName: string;
  readonly filterPattern: string;
  readonly destinationArn: string;
}

interface AccountPolicy extends SubscriptionFilter {
  readonly excluded: readonly string[];
}

export interface LogGroup {
  readonly name: string;
  readonly arn: string;
  readonly logClass: string;
  readonly creationTime: number;
  readonly tags: Record<string, string>;
  readonly filters: Map<string, SubscriptionFilter>;
  readonly events: LogEvent[];
}

export interface GroupOptions {
  readonly logClass?: string | undefined;
  readonly tags?: Record<string, string>;
}

/** CloudWatch Logs in one account. */
export class Logs {
  readonly groups = new Map<string, LogGroup>();
  /** Whether a CloudTrail trail is logging, without which EventBridge does not hear of new groups. */
  trail = true;
  filterSlots = 2;
  #accountPolicy: AccountPolicy | undefined;
  readonly #cloud: Cloud;
  readonly #account: string;
  #sequence = 0n;

  constructor(cloud: Cloud, account: string) {
    this.#cloud = cloud;
    this.#account = account;
  }

  arnOf(name: string): string {
    return regionalArn('logs', this.#account, `log-group:${name}`);
  }

  createGroup(name: string, { logClass = 'STANDARD', tags = {} }: GroupOptions = {}): LogGroup {
    if (this.groups.has(name)) throw new AwsError('ResourceAlreadyExistsException', `The log group ${name} exists`);
    const creationTime = this.#cloud.clock.now();
    const group = { name, arn: this.arnOf(name), logClass, creationTime, tags, filters: new Map(), events: [] };
    this.groups.set(name, group);
    if (this.trail) {
      const requestParameters = { logGroupName: name };
      this.#cloud.events.emit(this.#account, {
        source: 'aws.logs',
        'detail-type': 'AWS API Call via CloudTrail',
        detail: {
          eventSource: 'logs.amazonaws.com',
          eventName: 'CreateLogGroup',
          awsRegion: REGION,
          requestParameters,
        },
      });
    }
    return group;
  }

  group(name: string): LogGroup {
    const group = this.groups.get(name);
    if (!group) throw new AwsError('ResourceNotFoundException', 'The specified log group does not exist.');
    return group;
  }

  /** Stores the lines, and delivers them to the group's subscribers at once. */
  write(name: string, stream: string, messages: readonly string[], timestamp = this.#cloud.clock.now()): void {
    const group = this.group(name);
    const ingestionTime = this.#cloud.clock.now();
    const events = messages.map((message) => ({
      id: this.#nextId(timestamp),
      timestamp,
      message,
      stream,
      ingestionTime,
    }));
    for (const event of events) group.events.push(event);
    const policy = this.#accountPolicy;
    const byPolicy = policy && group.logClass === 'STANDARD' && !policy.excluded.includes(name) ? [policy] : [];
    for (const filter of [...group.filters.values(), ...byPolicy]) {
      const accepts = compileFilterPattern(filter.filterPattern);
      for (const logEvents of deliveries(events.filter(({ message }) => accepts(message)))) {
        const source = {
          owner: this.#account,
          logGroup: name,
          logStream: stream,
          subscriptionFilters: [filter.filterName],
        };
        this.#deliver(group, filter, { messageType: 'DATA_MESSAGE', ...source, logEvents });
      }
    }
  }

  putFilter(name: string, filter: SubscriptionFilter): void {
    const group = this.group(name);
    if (group.logClass !== 'STANDARD') {
      throw new AwsError('InvalidOperationException', 'This operation is only supported on the Standard log class.');
    }
    if (!group.filters.has(filter.filterName) && group.filters.size >= this.filterSlots) {
      throw new AwsError('LimitExceededException', 'Resource limit exceeded.');
    }
    const probe = { id: '', timestamp: this.#cloud.clock.now(), message: `CWL CONTROL MESSAGE ${randomUUID()}` };
    const source = { owner: 'CloudwatchLogs', logGroup: '', logStream: '', subscriptionFilters: [] };
    if (!this.#deliver(group, filter, { messageType: 'CONTROL_MESSAGE', ...source, logEvents: [probe] })) {
      throw new AwsError('InvalidParameterException', 'Could not execute the lambda function.');
    }
    group.filters.set(filter.filterName, filter);
  }

  putAccountPolicy(filter: SubscriptionFilter, selectionCriteria = 'LogGroupName NOT IN []'): void {
    if ((this.#accountPolicy ?? filter).filterName !== filter.filterName) {
      throw new AwsError('LimitExceededException', 'An account has one subscription policy.');
    }
    const list = /^LogGroupName NOT IN (\[.*\])$/s.exec(selectionCriteria)?.[1];
    if (!list || Buffer.byteLength(selectionCriteria) > LARGEST_CRITERIA) {
      throw new AwsError('InvalidParameterException', 'Invalid selection criteria.');
    }
    this.#accountPolicy = { ...filter, excluded: JSON.parse(list) };
  }

  deleteAccountPolicy(name: string): void {
    if (this.#accountPolicy?.filterName === name) this.#accountPolicy = undefined;
  }

  /** A refused delivery is never tried again. */
  #deliver(group: LogGroup, { destinationArn }: SubscriptionFilter, payload: object): boolean {
    const logs: ServicePrincipal = {
      service: 'logs.amazonaws.com',
      sourceArn: `${group.arn}:*`,
      account: this.#account,
    };
    const data = gzipSync(JSON.stringify(payload), { level: 1 }).toString('base64');
    return this.#cloud.deliver(logs, destinationArn, { body: JSON.stringify({ awslogs: { data } }) });
  }

  /** 56 digits, with the timestamp in the high bits. */
  #nextId(timestamp: number): string {
    return ((BigInt(timestamp) << 144n) + this.#sequence++).toString().padStart(56, '0');
  }
}

function* deliveries(events: readonly LogEvent[]): Generator<object[]> {
  let batch: object[] = [];
  let bytes = 0;
  for (const { id, timestamp, message } of events) {
    const size = Buffer.byteLength(message) + EVENT_OVERHEAD;
    if (batch.length > 0 && bytes + size > LARGEST_DELIVERY) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push({ id, timestamp, message });
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}
