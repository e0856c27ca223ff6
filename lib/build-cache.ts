import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Long enough for any synth that is still using an outdated build to have ended. */
const KEEP_MS = 3600_000;

/** `make` fills a folder and returns the files that it read. Each build has its own folder, so synths can overlap. */
export function cachedBuild(cache: string, make: (directory: string) => readonly string[]): string {
  mkdirSync(cache, { recursive: true });
  const earlier = readdirSync(cache).sort().reverse();
  if (earlier[0] && isCurrent(join(cache, earlier[0]))) return join(cache, earlier[0], 'code');

  const startedAt = Date.now();
  for (const name of earlier.slice(1)) {
    if (Number.parseInt(name, 10) < startedAt - KEEP_MS) rmSync(join(cache, name), { recursive: true, force: true });
  }
  const entry = mkdtempSync(join(cache, `${startedAt}-`));
  const sources = make(join(entry, 'code'));
  writeFileSync(join(entry, 'built.json'), JSON.stringify({ startedAt, sources }));
  return join(entry, 'code');
}

function isCurrent(entry: string): boolean {
  try {
    const { startedAt, sources } = JSON.parse(readFileSync(join(entry, 'built.json'), 'utf8'));
    // Unlike the time of modification, that of the last change cannot be set back, as npm and tar do.
    return sources.every((source: string) => statSync(source).ctimeMs < startedAt);
  } catch {
    // The build is unfinished, or a source is gone.
    return false;
  }
}
