import { type Command, InvalidArgumentError } from 'commander';
import { configSchema } from '../lambda/config/schema.ts';
import { parseDuration, parseSize } from '../lambda/config/units.ts';
import { ASSUMPTIONS, type Route, type Shipping, shippingFor } from '../lambda/indices/shipping-model.ts';
import { NODE_ASSUMPTIONS, type Sizing, sizeFor, type Volume } from '../lambda/indices/sizing.ts';
import { DAY_MS } from '../lambda/json/calendar.ts';
import { formatBytes } from './support/table.ts';
import { countOf, formatCount, printJson } from './support/terminal.ts';

interface Options {
  readonly eventsPerSecond: number;
  readonly eventBytes: number;
  readonly retention: number;
  readonly replicas: number;
  readonly shardSize?: number;
  readonly json?: boolean;
}

const NUMBER = /^(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/;

export function define(command: Command): void {
  command
    .requiredOption('--events-per-second <count>', 'the average over a day', parser(parseNumber, 'a number above zero'))
    .requiredOption(
      '--event-bytes <size>',
      'the stored size of one event',
      parser(parseBytes, 'a size such as 400 or 1KB'),
    )
    .requiredOption(
      '--retention <duration>',
      'how long events stay in the cluster',
      parser(parseDays, 'a day or more, such as 90d'),
    )
    .option('--replicas <count>', 'copies besides the first', parseReplicas, 1)
    .option('--shard-size <size>', 'the size of a shard (default: 45GiB)', parser(parseSize, 'a size such as 30GiB'))
    .option('--json', 'print the result as JSON')
    .action(printSize);
}

function printSize({ retention, shardSize, json, ...rest }: Options): void {
  const defaults = configSchema.parse({});
  const volume: Volume = { ...rest, retentionMs: retention, shardBytes: shardSize ?? defaults.indices.shardSize };
  const sizing = sizeFor(volume);
  const shipping = { cloudWatch: shippingFor(volume, 'cloudWatch', defaults), s3: shippingFor(volume, 's3', defaults) };
  if (json) printJson({ ...sizing, shipping, assumptions: { ...volume, ...NODE_ASSUMPTIONS, ...ASSUMPTIONS } });
  else process.stdout.write(describe(volume, sizing, shipping));
}

function describe({ replicas, shardBytes }: Volume, sizing: Sizing, shipping: Record<Route, Shipping>): string {
  const assumed = { ...NODE_ASSUMPTIONS, ...ASSUMPTIONS };
  return `Data    ${formatBytes(sizing.dataBytes)} with ${countOf(replicas, 'replica')}, from ${formatBytes(sizing.bytesPerDay)} a day
Shards  ${formatCount(sizing.shards)}
Nodes   ${formatCount(sizing.nodes)}, each with ${formatBytes(sizing.diskBytesPerNode)} of disk

Shipping, if it all comes from
  CloudWatch Logs  ${describeShipping(shipping.cloudWatch)}
  S3 objects       ${describeShipping(shipping.s3)}

Assumptions
  Shards of ${formatBytes(shardBytes)}, about ${assumed.shardsPerNode} a node, on disks that are ${assumed.fullestDisk * 100}% full.
  A raw event is as big as a stored one, and gzip divides that by ${assumed.gzipRatio}.
  An even flow, with ${assumed.eventsPerCloudWatchDelivery} events in a CloudWatch delivery and ${formatCount(assumed.eventsPerObject)} in an object.
  Consumers with the default settings ship ${assumed.bytesPerCpuSecond / assumed.cpuAllowance / 1e6} MB in a CPU-second, and a full bulk request takes ${assumed.bulkReplySeconds} s.
  Lambda on arm64 at $${assumed.dollarsPerGbSecond} a GB-second and $${assumed.dollarsPerMillionInvocations} a million invocations, with no free tier.
  A million requests cost $${assumed.dollarsPerMillionSnsRequests} for SNS, $${assumed.dollarsPerMillionSqsRequests} for SQS fair queues and $${assumed.dollarsPerMillionS3Reads} for S3.
  Prices and quotas are those of us-east-1. In the smallest regions, SNS takes only 300 messages a second.
  Not counted: the cluster, CloudWatch's own ingestion and metrics, KMS and data transfer.
`;
}

function describeShipping({ monthlyCost, consumers, nearestQuota }: Shipping): string {
  const { total, lambda, messaging } = monthlyCost;
  const dollars = (amount: number): string => `$${amount < 100 ? amount.toFixed(2) : formatCount(Math.round(amount))}`;
  return `${dollars(total)} a month (Lambda ${dollars(lambda)}, requests ${dollars(messaging)})
                   Busy consumers: ${formatCount(Math.ceil(consumers))}. Nearest quota: ${nearestQuota.name}, ${Math.ceil(nearestQuota.used * 100)}% used.`;
}

function parser(parse: (text: string) => number | undefined, expected: string): (text: string) => number {
  return (text) => {
    const value = parse(text);
    if (!value || !Number.isFinite(value)) throw new InvalidArgumentError(`Use ${expected}.`);
    return value;
  };
}

function parseNumber(text: string): number | undefined {
  return NUMBER.test(text) ? Number(text.replaceAll(',', '')) : undefined;
}

function parseBytes(text: string): number | undefined {
  return parseNumber(text) ?? parseSize(text);
}

function parseDays(text: string): number | undefined {
  const ms = parseDuration(text) ?? 0;
  return ms >= DAY_MS ? ms : undefined;
}

function parseReplicas(text: string): number {
  if (!/^\d$/.test(text)) throw new InvalidArgumentError('Use a whole number from 0 to 9.');
  return Number(text);
}
