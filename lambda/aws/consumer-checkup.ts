import { deployedConfig } from '../config/deployed.ts';
import { checkCluster } from '../doctor/cluster-checks.ts';
import type { Finding } from '../doctor/finding.ts';
import { connectDestination } from './destination.ts';

/** Runs in a consumer, whose role and network are the ones that matter. */
export async function checkDeployedCluster(): Promise<Finding[]> {
  const config = await deployedConfig();
  return checkCluster(() => connectDestination(config.destination), config);
}
