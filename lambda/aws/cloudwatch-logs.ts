import {
  CloudWatchLogsClient,
  DeleteSubscriptionFilterCommand,
  DescribeLogGroupsCommand,
  DescribeSubscriptionFiltersCommand,
  ListTagsForResourceCommand,
  PutSubscriptionFilterCommand,
} from '@aws-sdk/client-cloudwatch-logs';
import type { LogsApi } from '../subscriber/logs-api.ts';

/** The log groups in the account and region of `localArn`, which may be that of any resource there. */
export function cloudWatchLogs(localArn: string, client: CloudWatchLogsClient = new CloudWatchLogsClient()): LogsApi {
  const [, partition, , region, account] = localArn.split(':');
  return {
    async listGroups({ prefix, nextToken }) {
      const page = await client.send(new DescribeLogGroupsCommand({ logGroupNamePrefix: prefix, nextToken }));
      const groups = (page.logGroups ?? []).map(({ logGroupName = '', creationTime = 0, logGroupClass }) => ({
        name: logGroupName,
        createdAt: creationTime,
        logClass: logGroupClass ?? 'STANDARD',
      }));
      return { groups, nextToken: page.nextToken };
    },
    async listFilters(logGroupName) {
      const { subscriptionFilters = [] } = await client.send(new DescribeSubscriptionFiltersCommand({ logGroupName }));
      return subscriptionFilters.map(({ filterName = '', destinationArn = '', filterPattern = '' }) => ({
        name: filterName,
        destinationArn,
        pattern: filterPattern,
      }));
    },
    async listTags(group) {
      const resourceArn = `arn:${partition}:logs:${region}:${account}:log-group:${group}`;
      return (await client.send(new ListTagsForResourceCommand({ resourceArn }))).tags ?? {};
    },
    async putFilter(logGroupName, { name: filterName, destinationArn, pattern: filterPattern }) {
      await client.send(new PutSubscriptionFilterCommand({ logGroupName, filterName, destinationArn, filterPattern }));
    },
    async deleteFilter(logGroupName, filterName) {
      await client.send(new DeleteSubscriptionFilterCommand({ logGroupName, filterName }));
    },
  };
}
