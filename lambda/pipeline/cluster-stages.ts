import { BulkSender } from '../bulk/sender.ts';
import { withRetries } from '../cluster/back-off.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Config } from '../config/schema.ts';
import { clusterPlacement } from '../indices/cluster-placement.ts';
import type { RuleSet } from '../rules/rule-set.ts';
import type { Stages } from './stages.ts';

/** After this long with nothing through, waiting is cheaper in the queue than in a function. */
const DEFAULT_PATIENCE_MS = 10_000;

export interface ClusterStages extends Stages {
  readonly carrier: BulkSender;
}

export function clusterStages(
  cluster: Cluster,
  config: Config,
  rules: RuleSet,
  patienceMs: number = DEFAULT_PATIENCE_MS,
): ClusterStages {
  return {
    rules,
    placement: clusterPlacement(withRetries(cluster), config),
    carrier: new BulkSender({ cluster, config: config.bulk, patienceMs }),
  };
}
