import { CloudWatchLogsClient, FilterLogEventsCommand } from '@aws-sdk/client-cloudwatch-logs';
import type { EventPage, EventQuery } from '../backfill/ports.ts';

/** Reads as a subscription delivers: with data protection masks on, and before any transformer. */
export function logEventLister(): (query: EventQuery) => Promise<EventPage> {
  const client = new CloudWatchLogsClient();
  return async ({ logGroup, filterPattern, ...range }) => {
    const page = await client.send(
      new FilterLogEventsCommand({ logGroupName: logGroup, filterPattern: filterPattern || undefined, ...range }),
    );
    const events = (page.events ?? []).map(({ eventId, logStreamName, timestamp = 0, ingestionTime, message }) => ({
      id: eventId ?? '',
      stream: logStreamName ?? '',
      timestamp,
      ingestedAt: ingestionTime ?? timestamp,
      message: message ?? '',
    }));
    return { events, nextToken: page.nextToken };
  };
}
