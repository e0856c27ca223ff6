import { Logger } from '@aws-lambda-powertools/logger';
import type { Context } from 'aws-lambda';
import { connectDestination } from '../aws/destination.ts';
import { deployedConfig } from '../config/deployed.ts';
import { resourceFromEnvironment } from '../config/environment.ts';
import { housekeep } from '../housekeeper/housekeep.ts';
import { publishHousekeeping } from '../housekeeper/metrics.ts';
import { overviewOf } from '../housekeeper/overview.ts';
import { indexContext } from '../indices/context.ts';

/** The rest is for the steps that are under way, and for the metrics. */
const WORKING_SHARE_OF_TIME = 0.6;

export async function handler(_event: unknown, invocation: Context): Promise<void> {
  const deadline = Date.now() + invocation.getRemainingTimeInMillis() * WORKING_SHARE_OF_TIME;
  const config = await deployedConfig();
  const context = indexContext(await connectDestination(config.destination), config);
  const run = await housekeep(context, deadline);

  const log = new Logger({ serviceName: 'housekeeper' });
  for (const each of run.done) log.info('Finished an action', each);
  for (const each of run.unfinished) log.info('Left an action for the next run', each);
  for (const each of run.failures) log.error('Could not finish an action', each);
  const overview = await overviewOf(context, run.views.values());
  publishHousekeeping(resourceFromEnvironment('LOGFERRY_STACK_NAME'), run, overview, context.now());
  const [first] = run.failures;
  if (first) throw new Error(`${run.failures.length} failed. The first is ${first.subject}: ${first.reason}`);
}
