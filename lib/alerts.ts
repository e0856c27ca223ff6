import { Duration } from 'aws-cdk-lib';
import { Rule, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction as FunctionTarget } from 'aws-cdk-lib/aws-events-targets';
import type { Function as LambdaFunction } from 'aws-cdk-lib/aws-lambda';
import { Construct } from 'constructs';
import type { Alert } from '../lambda/config/alerts.ts';
import type { ResourceVariable } from '../lambda/config/environment.ts';
import { STORE_PREFIX } from '../lambda/config/store-layout.ts';
import type { DeployedConfig } from './deployed-config.ts';
import type { Destination } from './destination.ts';
import { USE_KEY } from './encryption.ts';
import { allow, grantReadObjects, grantReadSecret, through } from './grants.ts';
import type { Site } from './site.ts';

export interface AlertsProps {
  readonly site: Site;
  readonly config: DeployedConfig;
  readonly destination: Destination;
  readonly alerts: readonly Alert[];
  readonly consumer: LambdaFunction;
}

/** Judges scheduled alerts each minute, takes the consumers' word on immediate ones, and sends all messages. */
export class Alerts extends Construct {
  readonly function: LambdaFunction;

  constructor(scope: Construct, id: string, props: AlertsProps) {
    super(scope, id);
    const { site, config, destination, alerts, consumer } = props;
    this.function = site.functions.create(this, {
      handler: 'alerts',
      description: 'runs the alerts and sends their messages',
      memoryMiB: 512,
      timeout: Duration.minutes(5),
    });
    config.attachTo(this.function);
    if (alerts.some(({ kind }) => kind === 'scheduled')) destination.grantAccess(this.function, 'reader');
    if (alerts.some(({ kind }) => kind === 'immediate')) {
      consumer.addEnvironment('LOGFERRY_ALERTS_FUNCTION' satisfies ResourceVariable, this.function.functionArn);
      allow(consumer, ['lambda:InvokeFunction'], [this.function.functionArn]);
    }
    this.#grant(props);

    const schedule = new Rule(this, 'Schedule', {
      schedule: Schedule.rate(Duration.minutes(1)),
      targets: [new FunctionTarget(this.function)],
    });
    schedule.node.addDependency(destination.ready);
  }

  #grant({ site: { store, key }, alerts }: AlertsProps): void {
    grantReadObjects(this.function, store.bucketName, { prefix: STORE_PREFIX.alerts });
    allow(this.function, ['s3:PutObject'], [store.arnForObjects(`${STORE_PREFIX.alerts}*`)]);
    if (key) allow(this.function, USE_KEY, [key.keyArn]);
    for (const { type, target } of alerts.flatMap(({ channels }) => channels)) {
      if (type !== 'sns') grantReadSecret(this.function, target);
      else {
        allow(this.function, ['sns:Publish'], [target]);
        // For whichever key the topic has.
        allow(this.function, USE_KEY, ['*'], through('sns'));
      }
    }
  }
}
