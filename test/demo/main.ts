import { parseArgs } from 'node:util';
import { confineToLoopback } from '../rig/environment.ts';
import { findOrStartOpenSearch } from '../rig/opensearch.ts';
import { scratchCluster } from '../rig/scratch-cluster.ts';

const cleanUp: (() => Promise<void>)[] = [];
let ending: Promise<void> | undefined;

/** Ctrl-C arrives more than once: from the terminal, and passed on by npm. */
function end(): void {
  ending ??= (async () => {
    for (const step of cleanUp.reverse()) await step().catch((error: Error) => console.error(error.message));
    process.exit();
  })();
}

async function main(): Promise<void> {
  const { values } = parseArgs({ options: { keep: { type: 'boolean', default: false } } });
  const shared = Boolean(process.env.OPENSEARCH_URL);
  console.log(shared ? 'Using the cluster at OPENSEARCH_URL' : 'Starting OpenSearch');
  // CDK loads while OpenSearch starts.
  const [search, { runDemo }, { startRig }] = await Promise.all([
    findOrStartOpenSearch(),
    import('./demo.ts'),
    import('../rig/rig.ts'),
  ]);
  const scratch = scratchCluster(search.url);
  cleanUp.push(shared ? scratch.remove : search.stop);
  const rig = await startRig();
  cleanUp.push(() => rig.stop());
  if (await runDemo(rig, scratch)) process.exitCode = 0;
  if (!values.keep) return end();

  console.log(`
Still running, until Ctrl-C. Search it, or upload a log of your own:
  curl '${scratch.url}/${scratch.prefix}-*/_search?q=log.level:error&size=1&pretty'
  curl --aws-sigv4 aws:amz:us-east-1:s3 --user local:local -T app.log ${rig.endpoint}/demo-apps/mine/`);
}

confineToLoopback();
process.exitCode = 1;
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, end);
process.stdout.on('error', end);
await main().catch((error: Error) => {
  if (!ending) console.error(error.message);
  end();
});
