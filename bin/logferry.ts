#!/usr/bin/env node
import module from 'node:module';
import { run } from '../cli/program.ts';

// From Node 22 on, a command's code is then compiled only on its first run.
module.enableCompileCache?.();
await run(process.argv.slice(2));
