import { randomUUID } from 'node:crypto';
import { accountOf, serviceOf } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { REGION } from '../environment.ts';
import { matchesWildcard } from '../iam/conditions.ts';
import { roleIdentity } from '../iam/iam.ts';

export interface Target {
  readonly Arn: string;
  readonly Input?: string;
  readonly RoleArn?: string;
  readonly SqsParameters?: { readonly MessageGroupId?: string };
  readonly DeadLetterConfig?: { readonly Arn: string };
}

export interface Rule {
  readonly arn: string;
  readonly pattern?: object | undefined;
  readonly schedule?: string | undefined;
  readonly targets: readonly Target[];
}

export interface BusEvent {
  readonly source: string;
  readonly 'detail-type': string;
  readonly resources?: readonly string[];
  readonly detail: object;
}

/** Each account's default event bus. */
export class Events {
  readonly rules = new Map<string, Rule>();
  readonly #cloud: Cloud;

  constructor(cloud: Cloud) {
    this.#cloud = cloud;
  }

  emit(account: string, event: BusEvent): void {
    this.#route(account, this.#complete(account, event));
  }

  /** Schedules never run by themselves. This runs once each of those whose own or target's ARN matches. */
  runSchedules(which: RegExp): void {
    const due = [...this.rules.values()].filter(
      ({ arn, schedule, targets }) =>
        schedule && [arn, ...targets.map(({ Arn }) => Arn)].some((name) => which.test(name)),
    );
    if (due.length === 0) throw new Error(`No schedule matches ${which}`);
    for (const rule of due) {
      const event = { source: 'aws.events', 'detail-type': 'Scheduled Event', resources: [rule.arn], detail: {} };
      this.#fire(rule, this.#complete(accountOf(rule.arn), event));
    }
  }

  #complete(account: string, event: BusEvent): object {
    const time = new Date(this.#cloud.clock.now()).toISOString().replace(/\.\d+/, '');
    return { version: '0', id: randomUUID(), account, time, region: REGION, resources: [], ...event };
  }

  #route(account: string, event: object): void {
    for (const rule of this.rules.values()) {
      if (accountOf(rule.arn) === account && rule.pattern && matches(rule.pattern, event)) this.#fire(rule, event);
    }
  }

  #fire({ arn, targets }: Rule, event: object): void {
    const events = { service: 'events.amazonaws.com', sourceArn: arn, account: accountOf(arn) };
    for (const { Arn, Input, RoleArn, SqsParameters, DeadLetterConfig } of targets) {
      const message = { body: Input ?? JSON.stringify(event), groupId: SqsParameters?.MessageGroupId };
      const assumed =
        !RoleArn ||
        this.#cloud.iam.check({ ...events, service: `${serviceOf(arn)}.amazonaws.com` }, 'sts:AssumeRole', RoleArn);
      const delivered = assumed && this.#cloud.deliver(RoleArn ? roleIdentity(RoleArn) : events, Arn, message);
      if (!delivered && DeadLetterConfig) this.#cloud.deliver(events, DeadLetterConfig.Arn, message);
    }
  }
}

function matches(pattern: object, event: unknown): boolean {
  return Object.entries(pattern).every(([key, wanted]) => {
    if (key === '$or') return (wanted as object[]).some((choice) => matches(choice, event));
    const value = (event as Record<string, unknown> | undefined)?.[key];
    if (!Array.isArray(wanted)) return matches(wanted, value);
    return wanted.some((matcher) => [value].flat().some((item) => accepts(matcher, item)));
  });
}

function accepts(matcher: unknown, value: unknown): boolean {
  if (typeof matcher !== 'object' || matcher === null) return matcher === value;
  const [kind, operand] = Object.entries(matcher)[0] ?? [];
  if (kind === 'exists') return operand === (value !== undefined);
  if (kind === 'anything-but') return value !== undefined && ![operand].flat().some((other) => accepts(other, value));
  if (kind === 'prefix') return typeof value === 'string' && value.startsWith(operand);
  if (kind === 'suffix') return typeof value === 'string' && value.endsWith(operand);
  if (kind === 'wildcard') return typeof value === 'string' && matchesWildcard(operand, value);
  throw new Error(`The rig does not model the event pattern ${JSON.stringify(matcher)}`);
}
