import { Aws, Stack } from 'aws-cdk-lib';
import type { Alarm, Metric, MetricOptions } from 'aws-cdk-lib/aws-cloudwatch';
import type { Grant, IGrantable } from 'aws-cdk-lib/aws-iam';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { IBucket } from 'aws-cdk-lib/aws-s3';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { objectivesOf } from '../lambda/canary/objectives.ts';
import type { AlarmKind } from '../lambda/config/alarms.ts';
import type { BucketConfig } from '../lambda/config/buckets.ts';
import { parseConfig } from '../lambda/config/load.ts';
import type { Config } from '../lambda/config/schema.ts';
import { hasSourceStack } from '../lambda/config/topology.ts';
import { Alerts } from './alerts.ts';
import { BucketFeeds } from './bucket-feeds.ts';
import { Canary } from './canary.ts';
import { Collector } from './collector.ts';
import { Consumer, visibilityTimeoutOf } from './consumer.ts';
import { Dashboards, installsViews } from './dashboards.ts';
import { DeployedConfig } from './deployed-config.ts';
import { Destination } from './destination.ts';
import { USE_KEY } from './encryption.ts';
import { allow } from './grants.ts';
import { ownMetric } from './health/metrics.ts';
import { PipelineHealth } from './health/pipeline-health.ts';
import { Housekeeper } from './housekeeper.ts';
import { Journal } from './journal.ts';
import { addLogGroupFeed } from './log-group-feed.ts';
import { readerRoleName } from './log-source.ts';
import { Poller } from './poller.ts';
import { inputOf, type LogPipelineProps } from './props.ts';
import { createSite } from './site.ts';
import { LogTopic } from './topic.ts';

/** Ships CloudWatch log groups and S3 objects into Elasticsearch or OpenSearch. A stack holds one. */
export class LogPipeline extends Construct {
  /** Carries every CloudWatch payload, for further subscribers. */
  readonly topic: ITopic;
  readonly queue: IQueue;
  readonly deadLetterQueue: IQueue;
  /** Oversized payloads, parked records and failed invocations. */
  readonly store: IBucket;
  readonly subscriber: IFunction;
  readonly forwarder: IFunction;
  readonly poller: IFunction;
  readonly consumer: IFunction;
  readonly housekeeper: IFunction;
  /** Only if the config has alerts. */
  readonly alerts: IFunction | undefined;
  /** Installs the views. Only if the address of Kibana is known. */
  readonly dashboards: IFunction | undefined;
  /** Unless the config turns it off. */
  readonly canary: IFunction | undefined;
  /** Only if the config has a collector. */
  readonly collector: IFunction | undefined;
  readonly collectorUrl: string | undefined;
  /** Hears when an alarm starts and when it ends. */
  readonly alarmTopic: ITopic;
  /** By their names in the runbook. A part that is turned off has none. */
  readonly alarms: Readonly<Partial<Record<AlarmKind, Alarm>>>;

  constructor(scope: Construct, id: string, props: LogPipelineProps = {}) {
    super(scope, id);
    const input = inputOf(this, props);
    const parsed = parseConfig(input);
    const settings = { ...parsed, buckets: parsed.buckets.map((bucket) => this.#withReaderRole(parsed, bucket)) };

    const site = createSite(this, { key: props.encryption?.key, network: settings.network, vpc: props.network?.vpc });
    const { key } = site;
    const journal = new Journal(this, 'Journal', { key, visibilityTimeout: visibilityTimeoutOf(settings.consumer) });
    const topic = new LogTopic(this, 'Topic', { key, journal, sources: settings.sources });
    const buckets = settings.buckets.filter((bucket) => !hasSourceStack(settings, bucket));
    const bucketFeeds = new BucketFeeds(this, 'Buckets', { site, buckets, journal, topic });
    const { forwarder, subscriber } = addLogGroupFeed(this, {
      site,
      input: input.logGroups,
      logGroups: settings.logGroups,
      topicArn: topic.topic.topicArn,
    });
    const poller = new Poller(this, 'Poller', {
      site,
      input,
      logGroups: settings.logGroups,
      topicArn: topic.topic.topicArn,
      objects: { buckets: settings.buckets, queue: journal.queue },
    });
    for (const publisher of [forwarder, poller]) allow(publisher.function, USE_KEY, [topic.key.keyArn]);
    // A topic with no subscription would accept the first logs and discard them.
    for (const feed of [subscriber, poller]) feed.node.addDependency(topic);

    const destination = new Destination(this, 'Destination', site, settings);
    const config = new DeployedConfig(this, 'Config', site, {
      ...input,
      destination: destination.input,
      buckets: settings.buckets,
      network: undefined,
      encryption: undefined,
    });
    const consumer = new Consumer(this, 'Consumer', { site, settings, config, journal, destination });
    // Until it has the new config, the consumer would park the objects of a bucket that is being added.
    for (const feed of [bucketFeeds, poller.function]) feed.node.addDependency(consumer.function);
    const housekeeper = new Housekeeper(this, 'Housekeeper', { site, config, destination });
    if (installsViews(settings)) {
      this.dashboards = new Dashboards(this, 'Dashboards', { site, settings, config, destination }).function;
    }
    const { alerts } = settings;
    if (alerts.length > 0) {
      this.alerts = new Alerts(this, 'Alerts', {
        site,
        config,
        destination,
        alerts,
        consumer: consumer.function,
      }).function;
    }
    const { logGroups } = settings;
    const objectives = objectivesOf(settings);
    const canaryProps = { site, config, destination, logGroups, forwarder, path: [topic, consumer, subscriber] };
    this.canary = objectives && new Canary(this, 'Canary', { ...canaryProps, objectives }).function;
    const collector =
      settings.collector &&
      new Collector(this, 'Collector', { site, collector: settings.collector, queue: journal.queue });
    this.collector = collector?.function;
    this.collectorUrl = collector?.url;

    this.topic = topic.topic;
    this.queue = journal.queue;
    this.deadLetterQueue = journal.deadLetterQueue;
    this.store = site.store;
    this.subscriber = subscriber.function;
    this.forwarder = forwarder.function;
    this.poller = poller.function;
    this.consumer = consumer.function;
    this.housekeeper = housekeeper.function;

    const watched = { functions: this, settings, logGroups, journal, objectives };
    const health = new PipelineHealth(this, 'Health', { ...watched, key: topic.key });
    this.alarmTopic = health.topic;
    this.alarms = health.alarms;
  }

  /** Lets the grantee publish to the topic, and use its key. */
  grantPublish(grantee: IGrantable): Grant {
    return this.topic.grantPublish(grantee);
  }

  /** Lets the grantee read the store, as a further subscriber must to follow pointers to oversized payloads. */
  grantReadStore(grantee: IGrantable): Grant {
    return this.store.grantRead(grantee);
  }

  /** One of the metrics that docs/operations.md lists, such as `Indexed`. The default statistic is the sum. */
  metric(name: string, options?: MetricOptions): Metric {
    return ownMetric(this, name, options);
  }

  /** Events that were stored. */
  metricIndexed(options?: MetricOptions): Metric {
    return this.metric('Indexed', options);
  }

  /** Records that were set aside in the store. */
  metricParked(options?: MetricOptions): Metric {
    return this.metric('Parked', options);
  }

  /** The seconds that a canary line took to become searchable. */
  metricTimeUntilSearchable(options?: MetricOptions): Metric {
    return this.metric('CanarySearchableSeconds', { statistic: 'Maximum', ...options });
  }

  /** The percentage of an hour's canary lines that can be found. */
  metricDelivered(options?: MetricOptions): Metric {
    return this.metric('CanaryDeliveredPercent', { statistic: 'Average', ...options });
  }

  /** The age in seconds of the oldest message that waits to be shipped. */
  metricBacklogAge(options?: MetricOptions): Metric {
    return this.queue.metricApproximateAgeOfOldestMessage(options);
  }

  /** How many messages wait in the dead-letter queue. */
  metricDeadLetters(options?: MetricOptions): Metric {
    return this.deadLetterQueue.metricApproximateNumberOfMessagesVisible(options);
  }

  /** A bucket in a member account is read through the role that its source stack has for that. */
  #withReaderRole(config: Config, bucket: BucketConfig): BucketConfig {
    const { account = config.account, region = config.region } = bucket;
    if (bucket.role || bucket.readByPolicy || account === config.account || !hasSourceStack(config, bucket)) {
      return bucket;
    }
    const name = readerRoleName(Stack.of(this).stackName, region ?? '');
    return { ...bucket, role: `arn:${Aws.PARTITION}:iam::${account}:role/${name}` };
  }
}
