import type { ChildProcess } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { freePort } from './loopback.ts';
import { condaLauncher } from './opensearch/conda.ts';
import { dockerLauncher } from './opensearch/docker.ts';
import type { ClusterPlan, Launcher, NodePlan, Settings } from './opensearch/launcher.ts';
import { until } from './until.ts';

const DEFAULT_VERSION = '3.5.0';
const START_TIMEOUT_MS = 300_000;
const KEPT_OUTPUT = 4000;
const NO_WAY_TO_RUN = `OpenSearch is needed, and there is no way to start it here. Do one of these:
  - set OPENSEARCH_URL to a cluster that may be written to
  - install micromamba, mamba or conda, which fetch it from conda-forge
  - start Docker`;

export interface OpenSearchOptions {
  /** Default: `OPENSEARCH_VERSION`, else 3.5.0. */
  readonly version?: string;
  /** For every node. */
  readonly settings?: Settings;
  /** One entry for each node, with its own settings, such as `node.attr.temp`. The first manages the cluster. */
  readonly nodes?: readonly Settings[];
  readonly heap?: string;
  /** Let the JVM optimize fully. In a run of a few minutes, that costs more CPU than it saves. */
  readonly longRun?: boolean;
}

export interface OpenSearch {
  /** The first node's. */
  readonly url: string;
  readonly nodes: readonly OpenSearchNode[];
  /** A folder that every node accepts for `fs` snapshot repositories. */
  readonly repositoryPath: string;
  /** Ends the nodes and deletes their data. */
  stop(): Promise<void>;
}

/** The cluster at `OPENSEARCH_URL`, which `stop` leaves alone, or else a new one. */
export async function findOrStartOpenSearch(options?: OpenSearchOptions): Promise<Pick<OpenSearch, 'url' | 'stop'>> {
  const url = process.env.OPENSEARCH_URL?.replace(/\/+$/, '');
  if (!url) return startOpenSearch(options);
  await fetch(url).catch((cause) => {
    throw new Error('Nothing answers at OPENSEARCH_URL. Correct it, or unset it to have a node started.', { cause });
  });
  return { url, stop: async () => {} };
}

/** Starts a private cluster on loopback, installing OpenSearch first if need be. */
export async function startOpenSearch(options: OpenSearchOptions = {}): Promise<OpenSearch> {
  const plan = await planCluster(options);
  const launcher = (await condaLauncher(plan)) ?? dockerLauncher(plan);
  if (!launcher) throw new Error(NO_WAY_TO_RUN);
  const nodes = plan.nodes.map((node) => new OpenSearchNode(launcher, node));
  const abandon = (): void => {
    for (const node of nodes) void node.kill();
    launcher.remove();
  };
  const stop = async (): Promise<void> => {
    await Promise.all(nodes.map((node) => node.kill()));
    launcher.remove();
    process.off('exit', abandon);
  };
  process.on('exit', abandon);
  try {
    await Promise.all(nodes.map((node) => node.start()));
  } catch (error) {
    await stop();
    throw error;
  }
  return { url: (nodes[0] as OpenSearchNode).url, nodes, repositoryPath: launcher.repositoryPath, stop };
}

export class OpenSearchNode {
  readonly url: string;
  readonly #launcher: Launcher;
  readonly #plan: NodePlan;
  #child: ChildProcess | undefined;

  constructor(launcher: Launcher, plan: NodePlan) {
    this.url = `http://127.0.0.1:${plan.httpPort}`;
    this.#launcher = launcher;
    this.#plan = plan;
  }

  get pid(): number | undefined {
    return this.#child?.pid;
  }

  /** Resolves once the node has joined its cluster. It keeps its address and data. */
  async start(): Promise<void> {
    const child = this.#launcher.launch(this.#plan);
    this.#child = child;
    let output = '';
    const keep = (text: unknown): void => {
      output = (output + text).slice(-KEPT_OUTPUT);
    };
    child.stdout?.on('data', keep);
    child.stderr?.on('data', keep);
    child.on('error', keep).on('close', () => {
      this.#child = undefined;
    });
    const joined = async (): Promise<boolean> => {
      if (!this.#child) throw new Error(`OpenSearch ended as it started:\n${output}`);
      const health = await fetch(`${this.url}/_cluster/health?wait_for_status=yellow&timeout=1s`).catch(() => {});
      return health?.ok === true;
    };
    await until(() => `OpenSearch to start:\n${output}`, joined, { timeoutMs: START_TIMEOUT_MS, everyMs: 250 });
  }

  /** As a power cut would. */
  async kill(): Promise<void> {
    if (!this.#child) return;
    const closed = once(this.#child, 'close');
    this.#launcher.kill(this.#plan, this.#child);
    await closed;
  }

  async restart(): Promise<void> {
    await this.kill();
    await this.start();
  }
}

async function planCluster({
  version,
  longRun,
  settings,
  nodes = [{}],
  heap = '1g',
}: OpenSearchOptions): Promise<ClusterPlan> {
  const managerPort = await freePort();
  const discovery: Settings =
    nodes.length === 1
      ? { 'discovery.type': 'single-node' }
      : { 'discovery.seed_hosts': `127.0.0.1:${managerPort}`, 'cluster.initial_cluster_manager_nodes': 'node-0' };
  const shared: Settings = {
    'cluster.name': `logferry-${randomUUID()}`,
    'network.host': '127.0.0.1',
    'cluster.routing.allocation.disk.threshold_enabled': false,
    ...discovery,
    ...settings,
  };
  const planNode = async (own: Settings, index: number): Promise<NodePlan> => {
    const name = `node-${index}`;
    const httpPort = await freePort();
    const ports = { 'http.port': httpPort, 'transport.port': index === 0 ? managerPort : await freePort() };
    return { name, httpPort, settings: { ...shared, ...ports, 'node.name': name, ...own } };
  };
  return {
    version: version ?? (process.env.OPENSEARCH_VERSION || DEFAULT_VERSION),
    javaOptions: `-Xms${heap} -Xmx${heap} -XX:-AlwaysPreTouch${longRun ? '' : ' -XX:TieredStopAtLevel=1'}`,
    nodes: await Promise.all(nodes.map(planNode)),
  };
}
