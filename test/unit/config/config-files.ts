import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ConfigError, loadConfigFile } from '../../../lambda/config/load.ts';

/** Writes a config and the files beside it to a scratch folder, and returns the config's path. */
export function writeConfig(text: string | Buffer, others: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'logferry-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries({ 'logferry.yaml': text, ...others })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return join(folder, 'logferry.yaml');
}

/** The lines of the error, without the folder. */
export function errorsIn(text: string | Buffer, others?: Record<string, string>) {
  const path = writeConfig(text, others);
  try {
    loadConfigFile(path);
    return [];
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    return error.message
      .replaceAll(`${dirname(path)}/`, '')
      .split('\n  ')
      .slice(1);
  }
}
