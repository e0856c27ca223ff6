import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { cachedBuild } from './build-cache.ts';
import { inFunctionScope } from './function-scope.ts';
import { RE2JS_FILE } from './stand-ins/re2js.ts';

const HANDLERS = join(import.meta.dirname, '../lambda/handlers');
/** An installed package has its bundles here, one folder for each handler. */
const PREBUILT = join(import.meta.dirname, '../bundles');
const ENTRY_FILE = 'index.mjs';
const CACHE = join(import.meta.dirname, '../node_modules/.cache/logferry');
/** What the functions get in place of packages that would slow their start. */
const STAND_INS = {
  assert: join(import.meta.dirname, 'stand-ins/assert.cjs'),
  debug: join(import.meta.dirname, 'stand-ins/debug.cjs'),
  re2js: join(import.meta.dirname, 'stand-ins/re2js.ts'),
};
/** Some dependencies are CommonJS, and call `require` for Node's own modules. */
const DEFINE_REQUIRE =
  "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);";

export const BUNDLE_OPTIONS: BuildOptions = {
  bundle: true,
  // Code behind an `import()` stays in its own file, so a cold start parses only what it uses.
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  banner: { js: DEFINE_REQUIRE },
  logLevel: 'error',
};

const found = new Map<string, string>();

/** The folder with a handler's bundle. Bundling is most of a synth, so it is done only when a source has changed. */
export function handlerDirectory(handler: string): string {
  if (existsSync(join(PREBUILT, handler))) return join(PREBUILT, handler);
  const directory =
    found.get(handler) ?? cachedBuild(join(CACHE, encodeURIComponent(handler)), (into) => build(handler, into));
  found.set(handler, directory);
  return directory;
}

/** Bundles `lambda/handlers/<name>.ts`, or the file at a path, into `directory`. Returns the path of `index.mjs`. */
export function bundleHandler(handler: string, directory: string): string {
  build(handler, directory);
  return join(directory, ENTRY_FILE);
}

/** Returns the files that the result depends on. */
function build(handler: string, directory: string): string[] {
  // Loaded only here, since an installed package has prebuilt bundles and no esbuild.
  const require = createRequire(import.meta.url);
  const { metafile } = (require('esbuild') as typeof import('esbuild')).buildSync({
    ...BUNDLE_OPTIONS,
    absWorkingDir: HANDLERS,
    entryPoints: { index: handler.endsWith('.ts') ? resolve(handler) : `./${handler}.ts` },
    outdir: resolve(directory),
    outExtension: { '.js': '.mjs' },
    alias: STAND_INS,
    metafile: true,
  });
  const entry = join(directory, ENTRY_FILE);
  writeFileSync(entry, inFunctionScope(readFileSync(entry, 'utf8')));
  const sources = Object.keys(metafile.inputs).map((input) => resolve(HANDLERS, input));
  const re2js = require.resolve('re2js');
  if (sources.includes(STAND_INS.re2js)) copyFileSync(re2js, join(directory, RE2JS_FILE));
  const tools = [import.meta.filename, require.resolve('./function-scope.ts'), require.resolve('esbuild')];
  return [...sources, re2js, ...tools];
}
