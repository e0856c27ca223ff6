import { type Cluster, ClusterError, call } from '../cluster/cluster.ts';
import { detectEngine, UnsupportedDestination } from '../cluster/engine.ts';
import type { IndexSettings } from '../config/indices.ts';
import { readPattern } from '../indices/names.ts';
import { attempt, type Finding, type Result } from './finding.ts';
import { forbiddenActions } from './privileges.ts';

type Check = (cluster: Cluster, config: IndexSettings) => Promise<Result>;

interface Template {
  readonly name: string;
  readonly index_template: { readonly index_patterns: readonly string[] };
}

const PRIVILEGES_FIX = 'Grant what "Cluster privileges" in docs/deployment.md lists.';
const PATIENCE_MS = 10_000;

/** Checks, as whoever `connect` signs in as, that the cluster can be reached and will take logs. */
export async function checkCluster(connect: () => Promise<Cluster>, config: IndexSettings): Promise<Finding[]> {
  let cluster: Cluster;
  let engine: string;
  try {
    const connected = await connect();
    cluster = { send: (request) => connected.send({ timeoutMs: PATIENCE_MS, ...request }) };
    const { name, version = '' } = await detectEngine(cluster);
    engine = `${name} ${version}`.trim();
  } catch (error) {
    return [
      { check: 'cluster', verdict: 'fail', detail: (error as Error).message, fix: connectionFix(error as Error) },
    ];
  }
  const findings: Finding[] = [{ check: 'cluster', verdict: 'ok', detail: engine }];
  for (const [check, run] of Object.entries({ privileges, shards, template })) {
    findings.push(...(await attempt(check, () => run(cluster, config))));
  }
  return findings;
}

function connectionFix(error: Error): string {
  if (error instanceof UnsupportedDestination) return 'Set destination to a cluster that docs/deployment.md lists.';
  if (!(error instanceof ClusterError)) return 'Check destination in the config, and the secrets that it names.';
  if (error.status === 401) return 'The cluster refused the login. Check destination.auth, and what its secret holds.';
  if (error.status === 403) return `Admit the ConsumerRoleArn output, or the secret's user. ${PRIVILEGES_FIX}`;
  if (error.status) return 'Check that the endpoint is the cluster itself, and that the cluster has started.';
  if (/certificate/i.test(error.message)) return "Put the CA's certificate in a secret, and set destination.caSecret.";
  return 'Check the endpoint. For a private cluster, set network, and let its security group in.';
}

const privileges: Check = async (cluster, config) => {
  const forbidden = await forbiddenActions(cluster, config);
  if (forbidden.length === 0) return { verdict: 'ok', detail: 'may create, write and search the indices' };
  return { verdict: 'fail', detail: `may not ${forbidden.join(', ')}`, fix: PRIVILEGES_FIX };
};

const shards: Check = async (cluster, config) => {
  const { status, unassigned_shards: unassigned } = await call<{ status: string; unassigned_shards: number }>(cluster, {
    method: 'GET',
    path: `/_cluster/health/${readPattern(config)}`,
    query: { local: true, timeout: '5s' },
  });
  if (status === 'green') return { verdict: 'ok', detail: 'all are assigned' };
  return {
    verdict: status === 'red' ? 'fail' : 'warn',
    detail: `${status}, with ${unassigned} not assigned`,
    fix: 'GET _cluster/allocation/explain says why: mostly a full disk, a lost node, or more replicas than nodes.',
  };
};

const template: Check = async (cluster, config) => {
  const { prefix } = config.indices;
  const request = {
    method: 'GET',
    path: '/_index_template',
    query: { filter_path: '*.name,*.*.index_patterns' },
  } as const;
  const { index_templates: all = [] } = await call<{ index_templates?: Template[] }>(cluster, request);
  const own = all.find(({ name }) => name === prefix);
  if (own?.index_template.index_patterns.includes(readPattern(config))) {
    return { verdict: 'ok', detail: `${prefix} is installed` };
  }
  if (own) {
    const fix = 'The housekeeper will overwrite it. If something else owns it, choose another indices.prefix.';
    return { verdict: 'fail', detail: `${prefix} does not cover ${readPattern(config)}`, fix };
  }
  const fix = 'It comes with the first logs, and with each run of the housekeeper. If it stays away, read that log.';
  return { verdict: 'warn', detail: `${prefix} is not installed`, fix };
};
