import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

const CLI = fileURLToPath(new URL('../../bin/logferry.ts', import.meta.url));

/** A folder with these files, and a way to run the CLI in it. */
export function cliFolder(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'logferry-cli-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);

  function logferry(args, { stdin = '', env = {} } = {}) {
    return new Promise((resolve) => {
      const options = { cwd: folder, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
      const child = execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      );
      child.stdin.on('error', () => {}).end(stdin);
    });
  }
  return { path: (name) => join(folder, name), logferry };
}
