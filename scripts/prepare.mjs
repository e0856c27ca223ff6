// An install from a git URL runs only this script before it packs, so the build must start here. But npm also runs it
// after `npm ci` in a clone, which needs no build, and after `prepack`, which has just made one.
import { execSync } from 'node:child_process';

const { npm_command: command, npm_config_local_prefix: project, npm_config_global: isGlobal } = process.env;
const isOwnProject = project === process.cwd() && !isGlobal;
if (!isOwnProject || command === 'exec' || command === 'link') execSync('npm run --silent build', { stdio: 'inherit' });
