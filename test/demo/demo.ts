import { gzipSync } from 'node:zlib';
import { lineGroups, objectText, WORKLOADS, type Workload } from '../../bench/workloads/workloads.ts';
import { formatCount } from '../../cli/support/terminal.ts';
import { deploy } from '../rig/deployment.ts';
import type { Rig } from '../rig/rig.ts';
import type { ScratchCluster } from '../rig/scratch-cluster.ts';
import { showSearches } from './searches.ts';
import { STORY_ALERTS, tellStory } from './story.ts';

const ROUNDS = 4;
const EVENTS_PER_SOURCE_AND_ROUND = 1000;
const COLUMN = 12;

/** By workload. */
const BUCKETS = {
  text: { name: 'demo-apps', notify: 'direct' },
  alb: { name: 'demo-load-balancers', notify: 'sns' },
  cloudtrail: { name: 'demo-audit', notify: 'eventbridge' },
} as const;
const EXISTING_GROUP = workload('cloudwatch');
const NEW_GROUP = workload('lambda');

/** Returns whether every event that was sent can be found, and the story went as it should. */
export async function runDemo(rig: Rig, scratch: ScratchCluster): Promise<boolean> {
  const logs = rig.logs();
  logs.createGroup(EXISTING_GROUP.origin);
  console.log('Synthesizing the stack, and deploying it on a local stand-in for AWS');
  const [pipeline] = await deploy(rig, scratch, {
    logGroups: { include: ['/ecs/*', '/aws/lambda/*'] },
    buckets: Object.values(BUCKETS).map((bucket) => ({ ...bucket, create: true })),
    consumer: { maxConcurrency: 2 },
    alerts: STORY_ALERTS,
  });
  console.log(
    `  ${pipeline.stack.resources.size} resources, with ${rig.lambda.functions.size} functions running their real bundles`,
  );

  console.log(`Creating the log group ${NEW_GROUP.origin}`);
  logs.createGroup(NEW_GROUP.origin);
  await rig.settle();
  for (const { name, filters } of logs.groups.values()) if (filters.size > 0) console.log(`  subscribed: ${name}`);

  console.log('\nWriting to both log groups, and uploading to buckets that notify directly, by SNS and by EventBridge');
  printRow(['events sent', 'S3 objects', 'via SNS', 'via SQS', 'read', 'indexed', 'searchable']);
  const topic = rig.sns.topic(pipeline.output('TopicArn'));
  // S3's test events.
  const [publishedAtDeploy, queuedAtDeploy] = [topic.published.length, pipeline.queue.arrived];
  let sent = 0;
  for (let round = 1; round <= ROUNDS; round++) {
    sent += sendRound(rig, round);
    await rig.settle();
    const objects = Object.values(BUCKETS).flatMap(({ name }) => rig.s3.keys(name)).length;
    const published = topic.published.length - publishedAtDeploy;
    const books = ['Read', 'Indexed'].map((metric) => pipeline.consumer.total(metric));
    printRow(
      [sent, objects, published, pipeline.queue.arrived - queuedAtDeploy, ...books, await scratch.count()].map(
        formatCount,
      ),
    );
  }

  await showSearches(scratch);
  const found = await scratch.count();
  console.log(`\nsent ${formatCount(sent)} ${sent === found ? '=' : 'is not'} indexed ${formatCount(found)}`);
  return (await tellStory(rig, scratch)) && sent === found;
}

function sendRound(rig: Rig, round: number): number {
  const sample = { seed: round, events: EVENTS_PER_SOURCE_AND_ROUND, endTime: Date.now() };
  let sent = 0;
  for (const source of [EXISTING_GROUP, NEW_GROUP]) {
    for (const lines of lineGroups(source, sample)) {
      rig.logs().write(
        source.origin,
        `stream-${round}`,
        lines.map(({ text }) => text),
      );
      sent += lines.length;
    }
  }
  for (const [name, bucket] of Object.entries(BUCKETS)) {
    const source = workload(name);
    for (const lines of lineGroups(source, sample)) {
      rig.s3.put(bucket.name, `${source.origin}/${round}-${sent}.gz`, gzipSync(objectText(source, lines)));
      sent += lines.length;
    }
  }
  return sent;
}

function workload(name: string): Workload {
  return WORKLOADS.find((candidate) => candidate.name === name) as Workload;
}

function printRow(cells: readonly string[]): void {
  console.log(cells.map((cell) => cell.padStart(COLUMN)).join(' '));
}
