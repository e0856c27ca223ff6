/** The made-up web shop whose activity every workload records. */
import { type Random, times } from './random.ts';

export const ACCOUNT = '123456789012';
export const REGION = 'eu-west-1';

/** Writes the next line of a log, given its time in epoch milliseconds. */
export type LineWriter = (time: number) => string;

export const NOUNS: readonly string[] = (
  'order cart product customer payment invoice shipment review coupon session address refund stock price ' +
  'warehouse supplier category wishlist return subscription'
).split(' ');

const METHODS = ['GET', 'GET', 'GET', 'POST', 'GET', 'PUT', 'POST', 'DELETE', 'PATCH'];
const SUCCESSES = [200, 200, 200, 200, 201, 204, 304, 302];
const FAILURES = [404, 400, 401, 500, 403, 429, 502, 503];
const PLATFORMS = [
  'Windows NT 10.0; Win64; x64',
  'Macintosh; Intel Mac OS X 10_15_7',
  'Linux; Android 14; K',
  'X11; Linux x86_64',
];

export interface WebRequest {
  readonly method: string;
  readonly path: string;
  readonly status: number;
  readonly durationMs: number;
  readonly bytes: number;
  readonly client: { readonly ip: string; readonly user: string; readonly agent: string };
}

export function publicIp(random: Random): string {
  return `${random.int(11, 99)}.${random.int(0, 255)}.${random.int(0, 255)}.${random.int(1, 254)}`;
}

export function privateIp(random: Random): string {
  return `10.0.${random.int(0, 47)}.${random.int(4, 254)}`;
}

function userAgent(random: Random): string {
  if (random.chance(0.15)) return `okhttp/4.${random.int(9, 12)}.0`;
  const chrome = `Chrome/${random.int(118, 142)}.0.0.0`;
  return `Mozilla/5.0 (${random.popular(PLATFORMS)}) AppleWebKit/537.36 (KHTML, like Gecko) ${chrome} Safari/537.36`;
}

function path(random: Random): string {
  const collection = `/api/v${random.chance(0.8) ? 2 : 1}/${random.popular(NOUNS)}s`;
  if (random.chance(0.6)) return `${collection}/${random.int(1000, 999_999)}`;
  return random.chance(0.5) ? collection : `${collection}?page=${random.int(1, 40)}&q=${random.pick(NOUNS)}`;
}

/** Requests from 20,000 clients, of which a few are busy. */
export function webRequests(random: Random): () => WebRequest {
  const clients = times(20_000, () => ({ ip: publicIp(random), user: `u_${random.hex(8)}`, agent: userAgent(random) }));
  return () => ({
    method: random.popular(METHODS),
    path: path(random),
    status: random.popular(random.chance(0.94) ? SUCCESSES : FAILURES),
    durationMs: Math.round(random.around(35) * 100) / 100,
    bytes: Math.round(random.around(2400)),
    client: random.popular(clients),
  });
}

export function levelOf(status: number): string {
  if (status >= 500) return 'error';
  return status >= 400 ? 'warn' : 'info';
}

/** What a developer wrote, with the values of the moment. */
export function sentence(random: Random): string {
  const noun = random.popular(NOUNS);
  const id = random.int(1000, 999_999);
  switch (random.int(0, 6)) {
    case 0:
      return `Loaded ${noun} ${id} from the ${random.pick(['cache', 'primary', 'replica'])}`;
    case 1:
      return `Saved ${noun} ${id} with ${random.int(1, 12)} changed fields`;
    case 2:
      return `Published ${noun}.updated for ${id} to partition ${random.int(0, 23)}`;
    case 3:
      return `Retrying the ${noun} lookup, attempt ${random.int(2, 5)} of 5`;
    case 4:
      return `Search for "${random.pick([noun, noun, noun, 'crème brûlée', 'größe 42'])}" gave ${random.int(0, 400)} hits`;
    case 5:
      return `Validated ${noun} ${id} against ${random.int(3, 30)} policies`;
    default:
      return `Finished handling the ${noun} request`;
  }
}

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}
