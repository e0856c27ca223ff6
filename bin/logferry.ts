#!/usr/bin/env node
import module from 'node:module';
import { isSupportedNode, OLDEST_NODE } from '../cli/node-version.mjs';

// npm only warns of it, and an early Node 26 takes zstd data that is cut off for whole.
if (!isSupportedNode) {
  console.error(`logferry needs Node ${OLDEST_NODE} or later, and this is ${process.versions.node}.`);
  process.exit(1);
}
module.enableCompileCache();
const { run } = await import('../cli/program.ts');
await run(process.argv.slice(2));
