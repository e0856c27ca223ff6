import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { runQuietly, succeeds } from '../../../scripts/tools.mjs';
import { type ClusterPlan, type Launcher, type NodePlan, settingFlags } from './launcher.ts';

const DATA = '/usr/share/opensearch/data';

/** Runs the official image, or returns nothing if no Docker engine answers. */
export function dockerLauncher(plan: ClusterPlan): Launcher | undefined {
  if (!succeeds('docker', ['info'])) return undefined;
  const image = `opensearchproject/opensearch:${plan.version}`;
  const pod = `logferry-${randomUUID()}`;
  const containerOf = (node: NodePlan): string => `${pod}-${node.name}`;
  const repositoryPath = `${DATA}/snapshots`;

  // An idle container holds the network and the volume, so nodes meet on loopback and can restart one by one.
  const ports = plan.nodes.map(({ httpPort }) => `--publish=127.0.0.1:${httpPort}:${httpPort}`);
  const idle = ['--entrypoint=sleep', image, 'infinity'];
  runQuietly('docker', ['run', '--detach', `--name=${pod}`, `--volume=${DATA}`, ...ports, ...idle]);
  for (const node of plan.nodes) {
    const paths = { 'path.data': `${DATA}/${node.name}`, 'path.repo': repositoryPath };
    runQuietly('docker', [
      ...['create', `--name=${containerOf(node)}`, `--network=container:${pod}`, `--volumes-from=${pod}`],
      ...['--env=DISABLE_SECURITY_PLUGIN=true', '--env=DISABLE_INSTALL_DEMO_CONFIG=true'],
      ...[`--env=OPENSEARCH_JAVA_OPTS=${plan.javaOptions}`, image, 'opensearch'],
      ...settingFlags({ ...paths, ...node.settings, 'http.host': '0.0.0.0' }),
    ]);
  }

  return {
    repositoryPath,
    launch: (node) => spawn('docker', ['start', '--attach', containerOf(node)]),
    kill: (node) => succeeds('docker', ['kill', containerOf(node)]),
    remove: () => succeeds('docker', ['rm', '--force', '--volumes', ...plan.nodes.map(containerOf), pod]),
  };
}
