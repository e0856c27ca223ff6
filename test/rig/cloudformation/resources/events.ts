import { regionalArn } from '../../arn.ts';
import type { Target } from '../../services/events.ts';
import { type Models, refuseProperties } from '../model.ts';

interface EventRule {
  readonly Name?: string;
  readonly State?: string;
  readonly EventPattern?: object;
  readonly ScheduleExpression?: string;
  readonly Targets?: readonly Target[];
}

export const eventModels: Models = {
  'AWS::Events::Rule': (rule: EventRule, { cloud, account, name }) => {
    refuseProperties(rule, ['EventBusName']);
    const { Name: ref = name, EventPattern: pattern, ScheduleExpression: schedule, Targets = [] } = rule;
    for (const target of Targets) refuseProperties(target, ['InputPath', 'InputTransformer']);
    const arn = regionalArn('events', account, `rule/${ref}`);
    cloud.events.rules.set(arn, { arn, pattern, schedule, targets: rule.State === 'DISABLED' ? [] : Targets });
    return { ref, attributes: { Arn: arn }, remove: () => cloud.events.rules.delete(arn) };
  },
};
