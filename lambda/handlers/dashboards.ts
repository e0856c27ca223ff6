import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@aws-lambda-powertools/logger';
import type { Context, ScheduledEvent } from 'aws-lambda';
import { connectDestination } from '../aws/destination.ts';
import { withRetries } from '../cluster/back-off.ts';
import { dashboardsAddress, serverAt } from '../config/dashboards.ts';
import { deployedConfig } from '../config/deployed.ts';
import { installViews, summarize } from '../dashboards/install.ts';
import { answer, type ResourceEvent } from '../setup/custom-resource.ts';

/** Well inside the function's time, whose running out would fail the deployment. */
const PATIENCE_MS = 120_000;
const LONGEST_OUTPUT = 800;

export async function handler(event: ResourceEvent | ScheduledEvent, context: Context): Promise<void> {
  const log = new Logger({ serviceName: 'dashboards' });
  if (!('ResponseURL' in event)) return void (await install(log));
  await answer(event, context.getRemainingTimeInMillis(), async () => {
    // The views stay with the logs.
    if (event.RequestType === 'Delete') return undefined;
    const outOfTime = sleep(PATIENCE_MS, undefined, { ref: false }).then(() =>
      Promise.reject(new Error('it took too long')),
    );
    const outcome = await Promise.race([install(log), outOfTime]).catch((error: Error) => {
      log.error('the views were not installed', error);
      return `NOT INSTALLED, and tried again each hour: ${error.message}`;
    });
    return { data: { Outcome: outcome.slice(0, LONGEST_OUTPUT) } };
  });
}

async function install(log: Logger): Promise<string> {
  const config = await deployedConfig();
  const address = dashboardsAddress(config);
  if (!address) throw new Error('the cloud id names no Kibana: set dashboards.url');
  const report = await installViews({
    config,
    address,
    server: withRetries(await connectDestination(serverAt(address, config.destination))),
    cluster: withRetries(await connectDestination(config.destination)),
  });
  if (report.kept.length > 0) log.warn('edited views were left alone', { titles: report.kept });
  log.info(summarize(report));
  return summarize(report);
}
