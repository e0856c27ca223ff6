import { RemovalPolicy, Stack } from 'aws-cdk-lib';
import { type IKey, Key } from 'aws-cdk-lib/aws-kms';
import { type ITopic, Topic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { HealthConfig } from '../../lambda/config/health.ts';
import type { LogGroupsConfig } from '../../lambda/config/log-groups.ts';
import type { Journal } from '../journal.ts';
import type { PipelineAddress } from '../log-source.ts';
import { addOutputs } from '../outputs.ts';
import { AlarmSet } from './alarm-set.ts';
import { addAlarmTopic, alarmTopicName } from './alarm-topic.ts';
import { type Feed, watchFeed, watchJournal } from './conditions.ts';

export interface SourceHealthProps extends Feed {
  readonly logGroups: LogGroupsConfig;
  readonly pipeline: PipelineAddress;
  readonly health: HealthConfig;
  readonly key: IKey | undefined;
  /** Only a source stack with buckets has one. */
  readonly journal: Journal | undefined;
}

/** A source stack's alarms. */
export class SourceHealth extends Construct {
  readonly topic: ITopic;

  constructor(scope: Construct, id: string, props: SourceHealthProps) {
    super(scope, id);
    this.topic = this.#topicFor(props);
    const alarms = new AlarmSet(this, 'Alarms', this.topic);
    watchFeed(alarms, props, props.logGroups);
    if (props.journal) watchJournal(alarms, props.journal, props.health.backlogAge);
    addOutputs(this, { AlarmTopicArn: this.topic.topicArn });
  }

  /** An alarm can tell a topic in another account, but not one in another region. */
  #topicFor({ pipeline: { account, region, stackName }, health: { emails }, key }: SourceHealthProps): ITopic {
    const stack = Stack.of(this);
    if (stack.region === region) {
      const arn = stack.formatArn({ service: 'sns', account, region, resource: alarmTopicName(stackName) });
      return Topic.fromTopicArn(this, 'PipelineTopic', arn);
    }
    const topicKey = key ?? new Key(this, 'Key', { enableKeyRotation: true, removalPolicy: RemovalPolicy.DESTROY });
    return addAlarmTopic(this, { key: topicKey, emails });
  }
}
