import { execFileSync, spawn } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { condaCreate, findConda, installedTool, installTool, PUBLIC_TEMP } from '../../../scripts/tools.mjs';
import { type ClusterPlan, type Launcher, settingFlags } from './launcher.ts';

/** Runs conda-forge's build, or returns nothing if there is no way to install it. */
export async function condaLauncher(plan: ClusterPlan): Promise<Launcher | undefined> {
  const prefix = await install(plan.version);
  if (!prefix) return undefined;
  const home = join(prefix, 'libexec/opensearch');
  const folder = mkdtempSync(join(PUBLIC_TEMP, 'logferry-opensearch-'));
  const repositoryPath = join(folder, 'snapshots');
  mkdirSync(repositoryPath);
  for (const { name } of plan.nodes) writeConfig(home, join(folder, name));
  const user = process.getuid?.() === 0 ? nobody() : undefined;
  if (user) execFileSync('chown', ['-R', `${user.uid}:${user.gid}`, folder]);

  return {
    repositoryPath,
    launch(node) {
      const own = join(folder, node.name);
      const paths = { 'path.data': join(own, 'data'), 'path.logs': join(own, 'logs'), 'path.repo': repositoryPath };
      return spawn(join(home, 'bin/opensearch'), settingFlags({ ...paths, ...node.settings }), {
        ...user,
        cwd: own,
        env: {
          PATH: '/usr/bin:/bin',
          OPENSEARCH_JAVA_HOME: join(prefix, 'lib/jvm'),
          OPENSEARCH_JAVA_OPTS: plan.javaOptions,
          OPENSEARCH_PATH_CONF: join(own, 'config'),
          OPENSEARCH_TMPDIR: join(own, 'tmp'),
        },
      });
    },
    kill: (_node, child) => child.kill('SIGKILL'),
    remove: () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }),
  };
}

async function install(version: string): Promise<string | undefined> {
  const name = `opensearch-${version}`;
  const installed = installedTool(name);
  if (installed) return installed;
  const conda = findConda();
  if (!conda) return undefined;
  return installTool(name, (folder: string) => {
    // 2.x needs the security manager, which later Java releases lack.
    condaCreate(conda, folder, [`opensearch=${version}`, ...(version.startsWith('2.') ? ['openjdk=21'] : [])]);
    mkdirSync(join(folder, 'libexec/opensearch/plugins'), { recursive: true });
  });
}

function writeConfig(home: string, own: string): void {
  cpSync(join(home, 'config'), join(own, 'config'), { recursive: true });
  mkdirSync(join(own, 'tmp'));
  // The stock options write into the installation, which nodes share and `nobody` cannot write to.
  const file = join(own, 'config/jvm.options');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/^.*(logs\/|HeapDump).*$/gm, ''));
}

/** OpenSearch refuses to run as root. */
function nobody(): { uid: number; gid: number } {
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}
