// Plain JavaScript, since an older Node has to run it.
import manifest from '../package.json' with { type: 'json' };

export const OLDEST_NODE = manifest.engines.node.replace('>=', '');
export const isSupportedNode = process.versions.node.localeCompare(OLDEST_NODE, 'en', { numeric: true }) >= 0;
