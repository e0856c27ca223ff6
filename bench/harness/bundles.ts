import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { bundleHandler } from '../../lib/bundle.ts';

export interface Bundles extends Disposable {
  readonly directory: string;
  readonly consumer: string;
  readonly baseline: string;
  /** Bundled too, because Node's TypeScript loader would count towards both sides' memory. */
  readonly runtime: string;
}

/** Builds both sides just as the stack builds its functions. */
export function buildBundles(): Bundles {
  const directory = mkdtempSync(join(tmpdir(), 'logferry-bench-'));
  return {
    directory,
    consumer: bundleHandler('consumer', join(directory, 'consumer')),
    baseline: bundleHandler(join(import.meta.dirname, '../baseline/handler.ts'), join(directory, 'baseline')),
    runtime: bundleHandler(join(import.meta.dirname, 'runtime.ts'), join(directory, 'runtime')),
    [Symbol.dispose]: () => rmSync(directory, { recursive: true, force: true }),
  };
}
