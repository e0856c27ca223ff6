import { regionalArn } from '../../arn.ts';
import type { Alarm } from '../../services/cloudwatch.ts';
import type { Models } from '../model.ts';

export const healthModels: Models = {
  'AWS::CloudWatch::Alarm': (alarm: Alarm, { cloud, account }) => {
    const Arn = regionalArn('cloudwatch', account, `alarm:${alarm.AlarmName}`);
    const sender = { service: 'cloudwatch.amazonaws.com', sourceArn: Arn, account };
    // CloudWatch would find out only when the alarm goes off.
    for (const topic of alarm.AlarmActions) cloud.sns.publish(sender, topic, { body: alarm.AlarmName });
    cloud.cloudWatch.alarms.set(Arn, { ...alarm, account });
    return { ref: alarm.AlarmName, attributes: { Arn }, remove: () => cloud.cloudWatch.alarms.delete(Arn) };
  },
};
