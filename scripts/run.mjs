// Runs a script on a supported Node with the project's packages, installing either if it is missing.
// Usage: node scripts/run.mjs SCRIPT [ARGUMENT...]
import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isSupportedNode, OLDEST_NODE } from '../cli/node-version.mjs';
import { installNode, runQuietly } from './tools.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));

function packagesAreCurrent() {
  const packagesIn = (file) => JSON.parse(readFileSync(join(root, file), 'utf8')).packages;
  if (!existsSync(join(root, 'node_modules/.package-lock.json'))) return false;
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

try {
  const node = isSupportedNode ? process.execPath : await installNode(OLDEST_NODE);
  const env = { ...process.env, PATH: dirname(node) + delimiter + process.env.PATH };
  if (!packagesAreCurrent()) {
    console.error('Installing npm packages');
    runQuietly('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], { cwd: root, env });
  }
  const child = spawn(node, process.argv.slice(2), { cwd: root, env, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => child.kill(signal));
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
