import { filtersOverlap, type KeyFilter } from '../config/buckets.ts';

export interface WantedNotifications {
  readonly eventBridge: boolean;
  /** `target` is the ARN of a queue or a topic. */
  readonly rules: readonly (KeyFilter & { readonly target: string })[];
}

interface Rule {
  Id?: string | undefined;
  Events: string[] | undefined;
  Filter?: { Key?: { FilterRules?: { Name?: string; Value?: string }[] } };
}

/** A bucket's notification configuration, as S3 gives and takes it. */
export interface Notifications {
  QueueConfigurations?: (Rule & { QueueArn: string | undefined })[];
  TopicConfigurations?: (Rule & { TopicArn: string | undefined })[];
  LambdaFunctionConfigurations?: Rule[];
  EventBridgeConfiguration?: object;
}

/** S3 matches a filter against the key as notifications spell it. */
export function formEncodeKey(text: string): string {
  return new URLSearchParams({ '': text }).toString().slice(1).replaceAll('%2F', '/');
}

/**
 * Replaces one stack's rules and keeps all others. EventBridge delivery is never turned off, as there is no telling
 * who else has come to rely on it.
 */
export function mergeNotifications(
  present: Notifications,
  stackName: string,
  wanted: WantedNotifications,
): Notifications {
  const idPrefix = idPrefixOf(stackName);
  const foreign = <Kind extends Rule>(rules: Kind[] = []): Kind[] =>
    rules.filter(({ Id }) => !Id?.startsWith(idPrefix));
  const queues = foreign(present.QueueConfigurations);
  const topics = foreign(present.TopicConfigurations);
  const functions = foreign(present.LambdaFunctionConfigurations);
  const others = [...queues, ...topics, ...functions];

  for (const [index, { target, prefix = '', suffix = '' }] of wanted.rules.entries()) {
    const filter = { prefix: formEncodeKey(prefix), suffix: formEncodeKey(suffix) };
    const rival = others.find((other) => announcesNewObjects(other) && filtersOverlap(filterOf(other), filter));
    if (rival) {
      throw new Error(
        `the bucket's notification "${rival.Id}" already covers some of the same keys, and S3 allows no overlap: ` +
          'use notify: eventbridge, or notify: sns with the topic that it goes to',
      );
    }
    const FilterRules = Object.entries(filter).flatMap(([Name, Value]) => (Value ? [{ Name, Value }] : []));
    const rule = {
      Id: `${idPrefix}${index}`,
      Events: ['s3:ObjectCreated:*'],
      ...(FilterRules.length > 0 && { Filter: { Key: { FilterRules } } }),
    };
    if (target.split(':')[2] === 'sns') topics.push({ ...rule, TopicArn: target });
    else queues.push({ ...rule, QueueArn: target });
  }
  return {
    QueueConfigurations: queues,
    TopicConfigurations: topics,
    LambdaFunctionConfigurations: functions,
    EventBridgeConfiguration: present.EventBridgeConfiguration ?? (wanted.eventBridge ? {} : undefined),
  };
}

/** Undefined if the stack has no rule there. Saving the same again would make S3 test everyone else's targets. */
export function withoutOwnRules(present: Notifications, stackName: string): Notifications | undefined {
  const rules = [...(present.QueueConfigurations ?? []), ...(present.TopicConfigurations ?? [])];
  const hasOwn = rules.some(({ Id }) => Id?.startsWith(idPrefixOf(stackName)));
  return hasOwn ? mergeNotifications(present, stackName, { eventBridge: false, rules: [] }) : undefined;
}

function idPrefixOf(stackName: string): string {
  return `logferry/${stackName}/`;
}

function announcesNewObjects({ Events = [] }: Rule): boolean {
  return Events.some((event) => event.startsWith('s3:ObjectCreated:'));
}

function filterOf({ Filter }: Rule): KeyFilter {
  const rules = Filter?.Key?.FilterRules ?? [];
  return Object.fromEntries(rules.map(({ Name = '', Value }) => [Name.toLowerCase(), Value]));
}
