import type { Construct } from 'constructs';
import type { LogGroupsConfig } from '../lambda/config/log-groups.ts';
import type { ConfigInput } from '../lambda/config/schema.ts';
import { DeployedConfig } from './deployed-config.ts';
import { Forwarder } from './forwarder.ts';
import type { Site } from './site.ts';
import { Subscriber } from './subscriber.ts';

export interface LogGroupFeed {
  readonly forwarder: Forwarder;
  readonly subscriber: Subscriber;
}

export interface LogGroupFeedOptions {
  readonly site: Site;
  readonly input: ConfigInput['logGroups'];
  readonly logGroups: LogGroupsConfig;
  readonly topicArn: string;
}

/** The path from a region's log groups to the topic, which is the same in the pipeline's stack and in a source's. */
export function addLogGroupFeed(scope: Construct, options: LogGroupFeedOptions): LogGroupFeed {
  const { site, input, logGroups, topicArn } = options;
  // Only their own section, so that a change of rules does not restart them.
  const config = new DeployedConfig(scope, 'FeedConfig', site, { logGroups: input });
  const forwarder = new Forwarder(scope, 'Forwarder', { site, config, logGroups, topicArn });
  const subscriber = new Subscriber(scope, 'Subscriber', { site, config, logGroups, forwarder });
  return { forwarder, subscriber };
}
