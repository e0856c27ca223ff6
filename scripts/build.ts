// Builds what the package holds into dist/. Everything is bundled, so installing it brings next to no other packages.
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { BUNDLE_OPTIONS, bundleHandler } from '../lib/bundle.ts';
import manifest from '../package.json' with { type: 'json' };
import { licenceNotices } from './licences.ts';

process.chdir(dirname(import.meta.dirname));
rmSync('dist', { recursive: true, force: true });

const handlers = readdirSync('lambda/handlers').map((file) => join('lambda/handlers', file));
// Where lib/bundle.ts looks for them, seen from dist/lib.
for (const name of handlers.map((file) => basename(file, '.ts'))) bundleHandler(name, join('dist/bundles', name));

const inputs = await Promise.all([
  // Each command is a chunk of its own, so that starting one parses none of the others.
  bundle({ entryPoints: ['bin/logferry.ts'], outdir: 'dist/cli' }),
  bundle({
    entryPoints: ['lib/index.ts'],
    outdir: 'dist/lib',
    external: Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }),
    // People step through this one when their app does not synthesize.
    minifyWhitespace: false,
    minifySyntax: false,
  }),
  // Only to learn which packages the handlers hold.
  bundle({ entryPoints: handlers, outdir: 'dist', write: false }),
]);
writeFileSync('dist/THIRD-PARTY-NOTICES.txt', licenceNotices(inputs.flat()));
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc', '--project', 'scripts/tsconfig.types.json'], {
  stdio: 'inherit',
});

/** Returns the files that went in. */
async function bundle(options: BuildOptions): Promise<string[]> {
  const common = { ...BUNDLE_OPTIONS, absWorkingDir: process.cwd() };
  return Object.keys((await build({ ...common, ...options, metafile: true })).metafile.inputs);
}
