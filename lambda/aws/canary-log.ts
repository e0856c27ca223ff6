import { CloudWatchLogsClient, PutLogEventsCommand, paginateFilterLogEvents } from '@aws-sdk/client-cloudwatch-logs';
import type { Canary } from '../canary/canary.ts';
import { CANARY_STREAM } from '../canary/identity.ts';

export function canaryLog(logGroupName: string): Pick<Canary, 'write' | 'written'> {
  const client = new CloudWatchLogsClient();
  return {
    async write(timestamp) {
      const logEvents = [{ timestamp, message: 'logferry canary' }];
      await client.send(new PutLogEventsCommand({ logGroupName, logStreamName: CANARY_STREAM, logEvents }));
    },
    async written({ from, to }) {
      const times: number[] = [];
      for await (const page of paginateFilterLogEvents(
        { client },
        { logGroupName, startTime: from, endTime: to - 1 },
      )) {
        times.push(...(page.events ?? []).flatMap(({ timestamp }) => timestamp ?? []));
      }
      return times;
    },
  };
}
