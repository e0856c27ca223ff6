import { CloudWatchClient, GetMetricDataCommand, paginateDescribeAlarms } from '@aws-sdk/client-cloudwatch';

export interface MetricQuery {
  readonly namespace: string;
  readonly name: string;
  readonly dimensions: Readonly<Record<string, string>>;
  readonly statistic: 'Sum' | 'Maximum' | 'Average';
}

/** For each query, its values minute by minute over the last `spanMs`, newest first. Minutes with none are left out. */
export async function recentValues<Key extends string>(
  queries: Readonly<Record<Key, MetricQuery>>,
  spanMs: number,
): Promise<Record<Key, number[]>> {
  const entries = Object.entries<MetricQuery>(queries);
  const { MetricDataResults = [] } = await new CloudWatchClient().send(
    new GetMetricDataCommand({
      StartTime: new Date(Date.now() - spanMs),
      EndTime: new Date(),
      ScanBy: 'TimestampDescending',
      MetricDataQueries: entries.map(([Id, { namespace, name, dimensions, statistic }]) => {
        const Dimensions = Object.entries(dimensions).map(([Name, Value]) => ({ Name, Value }));
        return {
          Id,
          MetricStat: { Metric: { Namespace: namespace, MetricName: name, Dimensions }, Period: 60, Stat: statistic },
        };
      }),
    }),
  );
  const values = entries.map(([key]) => [key, MetricDataResults.find(({ Id }) => Id === key)?.Values ?? []]);
  return Object.fromEntries(values);
}

/** The alarms with a prefix, by the rest of their names. */
export async function alarmStates(prefix: string): Promise<{ name: string; firing: boolean }[]> {
  const states = [];
  for await (const page of paginateDescribeAlarms({ client: new CloudWatchClient() }, { AlarmNamePrefix: prefix })) {
    for (const { AlarmName = '', StateValue } of page.MetricAlarms ?? []) {
      states.push({ name: AlarmName.slice(prefix.length), firing: StateValue === 'ALARM' });
    }
  }
  return states;
}
