import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@aws-lambda-powertools/logger';
import { canaryLog } from '../aws/canary-log.ts';
import { connectDestination } from '../aws/destination.ts';
import { runCanary } from '../canary/canary.ts';
import { findLines } from '../canary/find-lines.ts';
import { canaryGroupOf } from '../canary/identity.ts';
import { objectivesOf } from '../canary/objectives.ts';
import { deployedConfig } from '../config/deployed.ts';
import { resourceFromEnvironment } from '../config/environment.ts';
import { publishMetrics } from '../metrics/publish.ts';
import { LogStore } from '../search/log-store.ts';

export async function handler(): Promise<void> {
  const config = await deployedConfig();
  const objectives = objectivesOf(config);
  if (!objectives) return;
  const group = canaryGroupOf(resourceFromEnvironment('LOGFERRY_STACK_NAME'));
  const store = new LogStore(await connectDestination(config.destination), config);
  await runCanary({
    ...canaryLog(group),
    objectives,
    clock: { now: () => Date.now(), sleep },
    searchable: (span) => findLines(store, group, span),
    publish: (name, value) => publishMetrics(resourceFromEnvironment('LOGFERRY_STACK_NAME'), { [name]: value }),
    warn: (message, reason) => new Logger({ serviceName: 'canary' }).warn(message, { reason }),
  });
}
