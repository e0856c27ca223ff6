import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;
const NOTICE_FILE = /^(?:licen[cs]e|notice|copying)/i;

/** The licences of the packages that these files belong to, which must travel with any copy of their code. */
export function licenceNotices(files: readonly string[]): string {
  const holders = new Map<string, string[]>();
  for (const folder of new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []).sort())) {
    const read = (name: string): string => readFileSync(join(folder, name), 'utf8').trim();
    const { name, version, license } = JSON.parse(read('package.json'));
    const notices = readdirSync(folder).filter((file) => NOTICE_FILE.test(file));
    const text = notices.map(read).join('\n\n') || `Licence: ${license}`;
    holders.getOrInsert(text, []).push(`${name} ${version}`);
  }
  return [...holders].map(([text, names]) => `${names.join('\n')}\n\n${text}\n`).join(`\n${'='.repeat(80)}\n\n`);
}
