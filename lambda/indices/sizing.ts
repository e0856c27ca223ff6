/** A model of what a volume of logs needs and costs. Every figure that it rests on is in `ASSUMPTIONS`. */
import { DAY_MS } from './days.ts';

export interface Volume {
  readonly eventsPerSecond: number;
  /** As stored in the cluster. The raw event is taken to be the same size. */
  readonly eventBytes: number;
  readonly retentionMs: number;
  readonly replicas: number;
  readonly shardBytes: number;
}

export interface Sizing {
  readonly bytesPerDay: number;
  /** These count replicas too. */
  readonly dataBytes: number;
  readonly shards: number;
  readonly nodes: number;
  readonly diskBytesPerNode: number;
  /** Dollars a month, if all of the volume takes the one route. */
  readonly monthlyCost: Readonly<Record<'cloudWatch' | 's3', RouteCost>>;
}

export interface RouteCost {
  readonly lambda: number;
  readonly messaging: number;
  readonly total: number;
}

export const ASSUMPTIONS = {
  shardsPerNode: 10,
  fullestDisk: 0.75,
  daysPerMonth: 30,
  gzipRatio: 6,
  eventsPerCloudWatchDelivery: 100,
  eventsPerObject: 10_000,
  forwarderGbSecondsPerDelivery: 0.0075,
  consumerEventsPerGbSecond: 10_000,
  messagesPerBatch: 10,
  housekeeperGbSecondsPerMonth: 21_600,
  dollarsPerGbSecond: 0.0000133334,
  dollarsPerMillionInvocations: 0.2,
  dollarsPerMillionSnsRequests: 0.5,
  dollarsPerMillionSqsRequests: 0.5,
  dollarsPerMillionS3Reads: 0.4,
} as const;

/** SNS and SQS bill each 64 KiB of a request as one. */
const BILLING_UNIT_BYTES = 65_536;
const BASE64_GROWTH = 4 / 3;
const NOTIFICATION_BYTES = 1000;

export function sizeFor(volume: Volume): Sizing {
  const { eventsPerSecond, eventBytes, retentionMs, replicas, shardBytes } = volume;
  const bytesPerDay = (eventsPerSecond * eventBytes * DAY_MS) / 1000;
  const primaryBytes = (bytesPerDay * retentionMs) / DAY_MS;
  const copies = 1 + replicas;
  const shards = Math.ceil(primaryBytes / shardBytes) * copies;
  // Copies of one shard never share a node.
  const nodes = Math.max(copies, Math.round(shards / ASSUMPTIONS.shardsPerNode));
  return {
    bytesPerDay: Math.round(bytesPerDay),
    dataBytes: Math.round(primaryBytes * copies),
    shards,
    nodes,
    diskBytesPerNode: Math.round((primaryBytes * copies) / nodes / ASSUMPTIONS.fullestDisk),
    monthlyCost: { cloudWatch: routeCost(volume, 'cloudWatch'), s3: routeCost(volume, 's3') },
  };
}

function routeCost({ eventsPerSecond, eventBytes }: Volume, route: keyof Sizing['monthlyCost']): RouteCost {
  const assumed = ASSUMPTIONS;
  const isForwarded = route === 'cloudWatch';
  const events = (eventsPerSecond * assumed.daysPerMonth * DAY_MS) / 1000;
  const messages = events / (isForwarded ? assumed.eventsPerCloudWatchDelivery : assumed.eventsPerObject);
  const batches = messages / assumed.messagesPerBatch;
  const forwards = isForwarded ? messages : 0;
  const payloadBytes = (assumed.eventsPerCloudWatchDelivery * eventBytes * BASE64_GROWTH) / assumed.gzipRatio;
  const messageBytes = isForwarded ? payloadBytes : NOTIFICATION_BYTES;
  const units = (bytes: number): number => Math.ceil(bytes / BILLING_UNIT_BYTES);

  const gbSeconds =
    events / assumed.consumerEventsPerGbSecond +
    forwards * assumed.forwarderGbSecondsPerDelivery +
    assumed.housekeeperGbSecondsPerMonth;
  const lambda =
    gbSeconds * assumed.dollarsPerGbSecond + ((forwards + batches) * assumed.dollarsPerMillionInvocations) / 1e6;
  // Each message is sent, and each batch received and deleted.
  const sqsRequests = messages * units(messageBytes) + batches * (units(messageBytes * assumed.messagesPerBatch) + 1);
  const ownRequests = isForwarded
    ? units(messageBytes) * assumed.dollarsPerMillionSnsRequests
    : assumed.dollarsPerMillionS3Reads;
  const messaging = (sqsRequests * assumed.dollarsPerMillionSqsRequests + messages * ownRequests) / 1e6;
  return { lambda: toCents(lambda), messaging: toCents(messaging), total: toCents(lambda + messaging) };
}

function toCents(dollars: number): number {
  return Math.round(dollars * 100) / 100;
}
