import { Stack } from 'aws-cdk-lib';
import { Alarm, type AlarmProps, ComparisonOperator, TreatMissingData } from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import type { ITopic } from 'aws-cdk-lib/aws-sns';
import { Construct } from 'constructs';
import { ALARMS, type AlarmKind, alarmPrefixOf } from '../../lambda/config/alarms.ts';

/** Unless it says otherwise, one period above zero alarms, and no data is good news. */
export type Condition = Pick<AlarmProps, 'metric'> & Partial<AlarmProps>;

/** A stack's alarms. Each tells the topic when it starts and when it ends. */
export class AlarmSet extends Construct {
  readonly all: Partial<Record<AlarmKind, Alarm>> = {};
  readonly #action: SnsAction;

  constructor(scope: Construct, id: string, topic: ITopic) {
    super(scope, id);
    this.#action = new SnsAction(topic);
  }

  add(kind: AlarmKind, condition: Condition): Alarm {
    const alarm = new Alarm(this, kind, {
      alarmName: alarmPrefixOf(Stack.of(this).stackName) + kind,
      alarmDescription: `${ALARMS[kind]} Run \`logferry status\`, and see docs/operations.md#${kind} in logferry.`,
      threshold: 0,
      comparisonOperator: ComparisonOperator.GREATER_THAN_THRESHOLD,
      evaluationPeriods: 1,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      ...condition,
    });
    alarm.addAlarmAction(this.#action);
    alarm.addOkAction(this.#action);
    this.all[kind] = alarm;
    return alarm;
  }
}
