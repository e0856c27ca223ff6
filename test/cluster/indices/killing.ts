import { ClusterError } from '../../../lambda/cluster/cluster.ts';

/** Requests that change nothing, or that every run repeats. */
const NO_STEP = /\/(?:_search|_refresh|_index_template\/.*)$/;

/** A connection that dies for good once its first change has reached the cluster, before the reply comes back. */
function dyingAfterOneChange(cluster, changes) {
  let isDead = false;
  return {
    async send(request) {
      if (isDead) throw new ClusterError('killed');
      const isChange = !['GET', 'HEAD'].includes(request.method) && !NO_STEP.test(request.path);
      const signature = `${request.method} ${request.path} ${JSON.stringify([request.query, request.body])}`;
      // A step may start by repeating an earlier change, so only a new one is fatal.
      isDead = isChange && !changes.includes(signature);
      const isFatal = isDead;
      const reply = await cluster.send(request);
      if (!isFatal) return reply;
      changes.push(signature);
      throw new ClusterError('killed');
    },
  };
}

/** Runs the housekeeper, killing it after each change that it makes, until a run survives. Gives those changes. */
export async function housekeepThroughKills(world, afterEachKill) {
  const changes = [];
  for (;;) {
    const before = changes.length;
    const run = await world.tryHousekeeping(dyingAfterOneChange(world.cluster, changes)).catch((error) => {
      if (error.message !== 'killed') throw error;
    });
    const failures = run?.failures.filter(({ reason }) => reason !== 'killed') ?? [];
    if (failures.length > 0 || run?.unfinished.length > 0) throw new Error(JSON.stringify([failures, run.unfinished]));
    if (changes.length === before) return changes.join('\n');
    await afterEachKill();
  }
}
