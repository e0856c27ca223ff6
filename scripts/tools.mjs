// Plain JavaScript with no dependencies: it runs on an older Node too, before anything is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** As root, OpenSearch runs as `nobody`, who may be shut out of the clone, the home folder and `TMPDIR`. */
export const PUBLIC_TEMP = existsSync('/var/tmp') ? '/var/tmp' : '/tmp';

/** @returns {boolean} whether the program is there and exits 0 */
export function succeeds(program, args) {
  return spawnSync(program, args, { stdio: 'ignore' }).status === 0;
}

/** @returns {string | undefined} */
export function findConda() {
  return ['micromamba', 'mamba', 'conda'].find((program) => succeeds(program, ['--version']));
}

/** Runs a program quietly, and throws with its output if it fails. */
export function runQuietly(program, args, options = {}) {
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
    ...options,
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed:\n${error?.message ?? stdout + stderr}`);
}

/** @returns {string | undefined} the folder of a tool that has been installed whole */
export function installedTool(name) {
  const folder = join(toolsFolder(), name);
  return existsSync(join(folder, '.complete')) ? folder : undefined;
}

/**
 * Installs a tool once, however many processes ask at the same time.
 * @param {string} name
 * @param {(folder: string) => void} install
 * @returns {Promise<string>} its folder
 */
export async function installTool(name, install) {
  const folder = join(toolsFolder(), name);
  await acquire(`${folder}.lock`);
  try {
    if (installedTool(name)) return folder;
    console.error(`Installing ${name} into ${folder}`);
    rmSync(folder, { recursive: true, force: true });
    readableByAll(() => install(folder));
    writeFileSync(join(folder, '.complete'), '');
    return folder;
  } finally {
    rmSync(`${folder}.lock`);
  }
}

export function condaCreate(conda, folder, packages) {
  // A package cache of its own: files are hard links into it, and the user's may be private.
  const cache = join(toolsFolder(), 'conda');
  const env = { ...process.env, MAMBA_ROOT_PREFIX: cache, CONDA_PKGS_DIRS: join(cache, 'pkgs') };
  runQuietly(conda, ['create', '-y', '-p', folder, '--override-channels', '-c', 'conda-forge', ...packages], { env });
}

/** @returns {Promise<string>} the path of that version's `node` */
export async function installNode(version) {
  const folder = await installTool(`node-${version}`, (target) => {
    const conda = findConda();
    if (conda) condaCreate(conda, target, [`nodejs=${version}`]);
    else runQuietly('npm', ['install', '--global', '--prefix', target, `node@${version}`]);
  });
  return join(folder, 'bin', 'node');
}

function toolsFolder() {
  const folder = process.env.LOGFERRY_TOOLS || join(PUBLIC_TEMP, `logferry-tools-${process.getuid()}`);
  readableByAll(() => mkdirSync(folder, { recursive: true }));
  // Anyone can create a folder of this name, and programs are run from it.
  if (lstatSync(folder).uid !== process.getuid()) {
    throw new Error(`${folder} belongs to another user. Set LOGFERRY_TOOLS to a folder of your own.`);
  }
  return folder;
}

function readableByAll(action) {
  const umask = process.umask(0o022);
  try {
    action();
  } finally {
    process.umask(umask);
  }
}

async function acquire(lock) {
  for (;;) {
    try {
      return writeFileSync(lock, String(process.pid), { flag: 'wx' });
    } catch (error) {
      if (error.code !== 'EEXIST') throw error;
    }
    await sleep(500);
    try {
      process.kill(Number(readFileSync(lock, 'utf8')), 0);
    } catch (error) {
      if (error.code !== 'ENOENT') rmSync(lock, { force: true });
    }
  }
}
