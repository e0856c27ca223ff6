import type { ConfigInput } from '../../lambda/config/schema.ts';
import { BUCKET } from './input.ts';
import { times } from './random.ts';

type Rule = NonNullable<ConfigInput['rules']>[number];

/** The conditions on fields test ones that every JSON line has, so that none is settled by an absent field. */
const MATCHES: readonly ((team: string, index: number) => Rule['match'])[] = [
  (team) => ({ logGroup: `/aws/lambda/${team}-*` }),
  (team) => ({ bucket: BUCKET, key: `${team}/**` }),
  (team) => ({ key: { matches: `/${team}-\\d+\\.log` } }),
  (_team, index) => ({ account: String(210_000_000_000 + index) }),
  (team) => ({ bucket: `${team}-logs` }),
  (team) => ({ fields: { 'log.logger': `${team}.worker`, 'log.level': 'info' } }),
  (team) => ({ fields: { 'url.path': `/api/v2/${team}/*` } }),
  (team) => ({ fields: { message: { contains: `${team} heartbeat` } } }),
  (team) => ({ fields: { message: { matches: `^Polled ${team} in \\d+ ms` } } }),
  (_team, index) => ({ fields: { 'app.bytes': { gt: 1e9 + index } } }),
];

/** Other teams' rules: half test the source and half a field. Each drops, so a match would fail the run's count. */
export function idleRules(count: number): Rule[] {
  return times(count, (index) => {
    const team = `team${index}`;
    return { name: team, match: MATCHES[index % MATCHES.length]?.(team, index), drop: true };
  });
}
