/** What each panel should show, worked out from the stored events with no query and no aggregation. */

export function valueAt(event, path) {
  if (path in event) return event[path];
  const key = Object.keys(event).find((name) => path.startsWith(`${name}.`));
  return key && valueAt(event[key], path.slice(key.length + 1));
}

const has = (path) => (event) => valueAt(event, path) !== undefined;
const is =
  (path, ...wanted) =>
  (event) =>
    [valueAt(event, path)].flat().some((value) => wanted.includes(value));
const all =
  (...tests) =>
  (event) =>
    tests.every((test) => test(event));
const any =
  (...tests) =>
  (event) =>
    tests.some((test) => test(event));
const valuesOf = (events, path) => events.map((event) => valueAt(event, path)).filter((value) => value !== undefined);

const count = (events) => events.length;
const share = (test) => (events) => events.filter(test).length / events.length;
const distinct = (path) => (events) => new Set(valuesOf(events, path)).size;
const max = (path) => (events) => Math.max(...valuesOf(events, path));
const average = (path) => (events) => valuesOf(events, path).reduce((a, b) => a + b) / valuesOf(events, path).length;
/** The engine estimates, least well in the middle, so the answer is the values a little either side of that rank. */
const percentile = (percent) => (events) => {
  const sorted = valuesOf(events, 'event.duration').sort((a, b) => a - b);
  const slack = 0.06 * Math.sqrt(percent * (100 - percent));
  const at = (rank, round) => sorted[Math.max(0, Math.min(sorted.length - 1, round((rank / 100) * sorted.length)))];
  return sorted.length === 0
    ? null
    : { least: at(percent - slack, (x) => Math.floor(x) - 1), most: at(percent + slack, Math.ceil) };
};

const PROJECT = 'service.name';
const GROUP = 'aws.cloudwatch.log_group';
const STATUS = 'http.response.status_code';
const MEMORY = 'aws.lambda.max_memory_used_mb';
const LATENCY = [50, 95, 99].map(percentile);

const every = () => true;
const isError = is('log.level', 'error', 'fatal');
const statusFrom = (least) => (event) => valueAt(event, STATUS) >= least;
const isRequest = all(has(STATUS), (event) => valueAt(event, 'event.dataset') !== 'waf');
const inLambda = (event) => valueAt(event, GROUP)?.startsWith('/aws/lambda/');
const isReport = has('aws.lambda.billed_duration_ms');
const timedOut = (event) => /timed out|timeout$/.test(event.message);
const isCall = is('event.dataset', 'cloudtrail');
const isFailedCall = all(isCall, has('error.code'));
const isBlocked = all(is(PROJECT, 'firewall'), is('rule.id', 'rate-limit', 'sql-injection'));
const isRejected = all(is(PROJECT, 'vpcflowlogs'), is('event.outcome', 'failure'));

const chart = (where, by, measures = [count]) => ({ where, by, measures, overTime: true });
const table = (where, by, measures = [count]) => ({ where, by, measures, overTime: false });

export const ANSWERS = {
  'events-by-project': chart(every, [PROJECT]),
  'events-by-level': chart(every, ['log.level']),
  'errors-by-project': chart(isError, [PROJECT]),
  'most-errors': table(isError, [PROJECT, 'log.level']),
  'noisiest-log-groups': table(every, [GROUP]),
  'noisiest-buckets': table(every, ['aws.s3.bucket.name', PROJECT]),
  'failure-share': chart(isRequest, [PROJECT], [share(statusFrom(400))]),
  'server-error-share': chart(isRequest, [PROJECT], [share(statusFrom(500))]),
  'target-group-failure-share': chart(isRequest, ['aws.elb.target_group_arn'], [share(statusFrom(400))]),
  'status-codes': chart(isRequest, [STATUS]),
  latency: chart(isRequest, [], LATENCY),
  'slowest-paths': table(
    all(isRequest, has('event.duration')),
    ['url.path', PROJECT],
    [average('event.duration'), max('event.duration'), count],
  ),
  'failing-paths': table(all(isRequest, statusFrom(400)), [PROJECT, 'url.path', STATUS]),
  'lambda-errors': chart(all(inLambda, isError), [GROUP]),
  'lambda-time-outs': chart(all(inLambda, timedOut), [GROUP], [distinct('faas.execution')]),
  'lambda-cold-starts': chart(isReport, [GROUP], [share(has('aws.lambda.init_duration_ms'))]),
  'lambda-duration': chart(isReport, [], LATENCY),
  'lambda-memory': table(
    isReport,
    [GROUP, 'aws.lambda.memory_size_mb'],
    [count, max(MEMORY), average(MEMORY), average('event.duration')],
  ),
  'cloudtrail-errors': chart(isFailedCall, ['error.code']),
  'cloudtrail-failing-actors': table(isFailedCall, ['user.name', 'event.action']),
  'cloudtrail-actors': table(isCall, ['user.name'], [count, distinct('event.action')]),
  'waf-blocks': chart(isBlocked, ['rule.id']),
  'waf-blocked-sources': table(isBlocked, ['source.ip', 'rule.id']),
  'rejected-flows': chart(isRejected, ['destination.port']),
  'rejected-sources': table(isRejected, ['source.ip', 'destination.ip']),
  'parse-failures': chart(is('tags', 'parse_failed'), [PROJECT]),
  overflow: chart(has('overflow'), [PROJECT]),
  truncated: chart(is(PROJECT, 'dumps'), [PROJECT]),
};

export const SEARCH_ANSWERS = {
  'all-logs': { where: every, newestFirst: true },
  errors: { where: isError, newestFirst: true },
  'one-request': { where: any(has('trace.id'), has('http.request.id'), has('faas.execution')), newestFirst: false },
  'flawed-events': { where: has('tags'), newestFirst: true },
};

/** Charts rank their groups by events, and tables by their first measure. */
export function rankOf({ overTime, measures }) {
  return overTime ? count : measures[0];
}
