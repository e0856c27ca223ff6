import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';

export const ROOT = join(import.meta.dirname, '../..');

/** Runs programs as a user would whose `node` is this one, with nothing left over from `npm test`. */
export function userWith(node: string, scratch: string) {
  const bin = mkdtempSync(join(scratch, 'bin-'));
  symlinkSync(node, join(bin, 'node'));
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(npm_(command|package|lifecycle|config_local_prefix)|NODE_ENV|NODE_PATH|INIT_CWD)/.test(name),
  );
  const path = (process.env.PATH ?? '').split(delimiter).filter((folder) => !folder.includes('node_modules'));
  const env = {
    ...Object.fromEntries(inherited),
    PATH: [bin, ...path].join(delimiter),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
    npm_config_fund: 'false',
    npm_config_update_notifier: 'false',
  };
  return (cwd: string, program: string, ...args: string[]) => promisify(execFile)(program, args, { cwd, env });
}

/** A repository with the work tree as it is now, committed or not. */
export function snapshot(folder: string): string {
  const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8' });
  for (const file of git(ROOT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(folder, file));
  }
  git(folder, 'init', '--quiet');
  git(folder, 'add', '--all');
  const author = ['-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  git(folder, ...author, 'commit', '--quiet', '--message', 'Snapshot');
  return folder;
}

export function project(folder: string, files: Record<string, string>): string {
  mkdirSync(folder);
  const all = { 'package.json': '{ "name": "theirs", "private": true }', ...files };
  for (const [name, text] of Object.entries(all)) writeFileSync(join(folder, name), text);
  return folder;
}
