import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const HANDLERS = fileURLToPath(new URL('../lambda/handlers', import.meta.url));
/** An installed package has its bundles here, one folder for each handler, and needs no esbuild. */
const PREBUILT = fileURLToPath(new URL('../bundles', import.meta.url));
const built = new Map<string, string>();

/** Bundles `lambda/handlers/<name>.ts`, or the file at a path, into `directory`. Returns the path of `index.mjs`. */
export function bundleHandler(handler: string, directory: string): string {
  const esbuild = createRequire(import.meta.url)('esbuild') as typeof import('esbuild');
  esbuild.buildSync({
    entryPoints: { index: handler.endsWith('.ts') ? handler : join(HANDLERS, `${handler}.ts`) },
    outdir: directory,
    outExtension: { '.js': '.mjs' },
    bundle: true,
    // Code behind an `import()` stays in its own file, so a cold start parses only what it uses.
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node24',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    minifySyntax: true,
    banner: {
      js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
    },
    logLevel: 'error',
  });
  return join(directory, 'index.mjs');
}

/** The folder with a handler's code: the prebuilt one, or one that is built once for all stacks of this process. */
export function handlerDirectory(handler: string): string {
  if (existsSync(join(PREBUILT, handler))) return join(PREBUILT, handler);
  let directory = built.get(handler);
  if (!directory) {
    if (built.size === 0) process.once('exit', removeBuilt);
    directory = mkdtempSync(join(tmpdir(), 'logferry-bundle-'));
    bundleHandler(handler, directory);
    built.set(handler, directory);
  }
  return directory;
}

function removeBuilt(): void {
  for (const directory of built.values()) rmSync(directory, { recursive: true, force: true });
}
