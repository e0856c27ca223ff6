import type { Alarm } from 'aws-cdk-lib/aws-cloudwatch';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import type { AlarmKind } from '../../lambda/config/alarms.ts';
import type { Config } from '../../lambda/config/schema.ts';
import { addOutputs } from '../outputs.ts';
import { AlarmSet } from './alarm-set.ts';
import { addAlarmTopic } from './alarm-topic.ts';
import { watchCanary, watchFeed, watchJournal, watchShipping } from './conditions.ts';
import { addDashboard, type DashboardParts } from './dashboard.ts';

export interface PipelineHealthProps extends DashboardParts {
  readonly settings: Config;
  readonly key: IKey;
}

/** The pipeline's alarms, their topic and its CloudWatch dashboard. */
export class PipelineHealth extends Construct {
  readonly topic: ITopic;
  readonly alarms: Readonly<Partial<Record<AlarmKind, Alarm>>>;

  constructor(scope: Construct, id: string, { settings, key, ...parts }: PipelineHealthProps) {
    super(scope, id);
    const { health, sources } = settings;
    this.topic = addAlarmTopic(this, { key, emails: health.emails, sources });
    const alarms = new AlarmSet(this, 'Alarms', this.topic);
    if (parts.objectives) watchCanary(alarms, parts.objectives);
    watchJournal(alarms, parts.journal, health.backlogAge);
    watchShipping(alarms, parts.functions);
    watchFeed(alarms, parts.functions, parts.logGroups);
    this.alarms = alarms.all;
    const dashboard = addDashboard(this, parts, Object.values(alarms.all));
    addOutputs(this, { AlarmTopicArn: this.topic.topicArn, HealthDashboard: dashboard.dashboardName });
  }
}
