/** The searches that must still work, each with its answer worked out from the raw lines. */
import { type Cluster, call } from '../../lambda/cluster/cluster.ts';
import { median } from '../statistics.ts';
import type { SideName } from './sides.ts';

export interface Search {
  readonly name: string;
  readonly bodies: Readonly<Record<SideName, object>>;
  readonly answer: string;
}

interface Reply {
  readonly hits: { readonly total: { readonly value: number } };
  readonly aggregations?: { readonly top: { readonly buckets: readonly { key: string; doc_count: number }[] } };
}

interface RequestLine {
  readonly requestId: string;
  readonly method: string;
  readonly logger: string;
  readonly bytes: number;
}

const PHRASE = 'handling the refund request';
const TIMED_RUNS = 9;

function counting(name: string, matches: readonly unknown[], blueprint: string, logferry = blueprint): Search {
  const body = (query: string): object => ({ query: { query_string: { query } } });
  return { name, bodies: { blueprint: body(blueprint), logferry: body(logferry) }, answer: String(matches.length) };
}

/** The blueprint finds no fields in text, so only a phrase can be asked of both. */
export function searchesFor(lines: readonly string[]): Search[] {
  const phrase = counting(
    'phrase',
    lines.filter((line) => line.includes(PHRASE)),
    `"${PHRASE}"`,
  );
  if (!lines[0]?.startsWith('{')) return [phrase];

  const requests = lines.map((line): RequestLine => JSON.parse(line));
  const id = requests[0]?.requestId;
  const [top] = [...Map.groupBy(requests, ({ logger }) => logger)].sort((a, b) => b[1].length - a[1].length);
  const topOf = (field: string): object => ({ size: 0, aggs: { top: { terms: { field } } } });
  return [
    phrase,
    counting(
      'any field',
      requests.filter(({ requestId }) => requestId === id),
      `"${id}"`,
    ),
    counting(
      'field',
      requests.filter(({ method }) => method === 'DELETE'),
      'method.keyword:DELETE',
      'http.request.method:DELETE',
    ),
    counting(
      'range',
      requests.filter(({ bytes }) => bytes > 20_000),
      'bytes:>20000',
      'app.bytes:>20000',
    ),
    {
      name: 'top values',
      bodies: { blueprint: topOf('logger.keyword'), logferry: topOf('log.logger') },
      answer: `${top?.[0]} ${top?.[1].length}`,
    },
  ];
}

/** The median milliseconds. Throws on a wrong answer. */
export async function timeSearch(cluster: Cluster, pattern: string, side: SideName, search: Search): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < TIMED_RUNS; run++) {
    const start = performance.now();
    const { hits, aggregations } = await call<Reply>(cluster, {
      method: 'POST',
      path: `/${pattern}/_search`,
      query: { request_cache: false, track_total_hits: true },
      body: search.bodies[side],
    });
    times.push(performance.now() - start);
    const top = aggregations?.top.buckets[0];
    const answer = top ? `${top.key} ${top.doc_count}` : String(hits.total.value);
    if (answer !== search.answer)
      throw new Error(`${side} answered ${answer} to the ${search.name} search, not ${search.answer}`);
  }
  return median(times);
}
