import { Random } from '../../../bench/workloads/random.ts';
import { projectBuckets } from '../../../lambda/indices/contents.ts';
import { typesIn } from '../../../lambda/indices/mapping.ts';
import { logObject, World } from './world.ts';

const CONSUMERS = 3;

/**
 * Ships for some days from projects whose volumes follow Zipf's law, each with fields of its own. Weekends are
 * quiet, one project grows fivefold, and every day some objects of the day before arrive again.
 */
export async function simulate(scratch, { projects, days, eventsOfBiggest, shardSize, fieldBudget }) {
  const world = new World(scratch, {
    indices: { shardSize, fieldBudget, retention: '90d' },
    projects: { p9: { retention: '180d' } },
  });
  const random = new Random(5);
  const consumers = Array.from({ length: CONSUMERS }, () => world.consumer());
  const sent = new Map();
  const runs = [];
  const housekeep = async () => {
    const start = performance.now();
    const actions = await world.housekeep();
    runs.push({ ms: performance.now() - start, actions });
  };
  let yesterday = [];
  let duplicates = 0;

  for (let day = 0; day < days; day++) {
    const objects = Array.from({ length: projects }, (_, rank) => {
      const name = `p${rank}`;
      const growth = rank === 7 ? 1 + (4 * day) / days : 1;
      const count =
        Math.floor((eventsOfBiggest / (rank + 1)) * growth * (day % 7 > 4 ? 0.6 : 1) + random.fraction()) ||
        Number(day === rank % days);
      if (count === 0) return [];
      sent.set(name, (sent.get(name) ?? 0) + count);
      const fields = (line) => ({ token: random.hex(64), [`${name}_count`]: line, [`${name}_${line % 3}`]: 'set' });
      return [logObject(name, day, count, { fields })];
    }).flat();

    world.setClock(day, 0);
    await housekeep();
    world.setClock(day, 12);
    const work = [...objects, ...yesterday.filter((_, at) => at % 20 === 19)];
    const share = (number) => work.filter((_, at) => at % CONSUMERS === number);
    const books = await Promise.all(consumers.map((consumer, number) => world.ship(share(number), consumer)));
    duplicates += books.reduce((sum, { duplicate }) => sum + duplicate, 0);
    // Until a flush, much of what was written is not in the size of a shard. Real ones flush all the time.
    await world.call('POST', `/${world.prefix}-*/_flush`);
    world.setClock(day, 23.9);
    await housekeep();
    yesterday = objects;
  }

  const buckets = await projectBuckets(world.cluster, `${world.prefix}-*`, {});
  const mappings = Object.values(await world.call('GET', `/${world.prefix}-*/_mapping`));
  const declared = mappings.map(
    (each) => [...typesIn(each.mappings).keys()].filter((path) => path.startsWith('app.')).length,
  );
  const aliases = await world.call('GET', `/_cat/aliases/${world.prefix}*`, undefined, { format: 'json' });
  return {
    sent,
    found: new Map(buckets.map(({ key, doc_count: count }) => [key.project, count])),
    distinctMessages: new Set(await world.messages()).size,
    duplicates,
    mostFields: Math.max(...declared),
    aliases: aliases.length,
    slowestRunMs: Math.max(...runs.map(({ ms }) => ms)),
    actions: runs.flatMap(({ actions }) => actions),
    indices: (await world.overview()).indices,
    shardSize: world.config.indices.shardSize,
  };
}
