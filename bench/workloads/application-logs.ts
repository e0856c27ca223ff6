import { type Random, times } from './random.ts';
import { isoTime, type LineWriter, levelOf, NOUNS, sentence, webRequests } from './traffic.ts';

const LAYERS = ['controller', 'service', 'repository', 'client'];

/** A service's structured request log, about 400 bytes a line. */
export function jsonLines(random: Random): LineWriter {
  const nextRequest = webRequests(random);
  const hosts = times(24, () => `checkout-${random.hex(5)}`);
  return (time) => {
    const { method, path, status, durationMs, bytes, client } = nextRequest();
    return JSON.stringify({
      timestamp: isoTime(time),
      level: levelOf(status),
      message: sentence(random),
      logger: `${random.popular(NOUNS)}.${random.popular(LAYERS)}`,
      hostname: random.pick(hosts),
      requestId: random.uuid(),
      traceId: random.hex(32),
      method,
      path,
      status,
      durationMs,
      bytes,
      customer: { id: client.user, ip: client.ip },
      ...(status >= 500 && { error: { type: 'UpstreamTimeout', message: `no reply in ${random.int(1, 30)} s` } }),
    });
  };
}

/** Time, level, thread, logger and prose, about 140 bytes a line. */
export function textLines(random: Random): LineWriter {
  const levels = ['INFO', 'INFO', 'INFO', 'DEBUG', 'INFO', 'WARN', 'ERROR'];
  return (time) => {
    const origin = `[worker-${random.int(1, 32)}] shop.${random.popular(NOUNS)}.${random.popular(LAYERS)}`;
    const ending = `in ${Math.round(random.around(20))} ms (request ${random.hex(16)})`;
    return `${isoTime(time)} ${random.popular(levels)} ${origin} - ${sentence(random)} ${ending}`;
  };
}

/** Invocations of a Node.js function: the platform's lines around a few of the function's own. */
export function lambdaLines(random: Random): LineWriter {
  let id = '';
  let linesLeft = 0;
  return (time) => {
    if (linesLeft === 0) {
      id = random.uuid();
      linesLeft = random.int(3, 8);
      return `START RequestId: ${id} Version: $LATEST\n`;
    }
    linesLeft--;
    if (linesLeft === 1) return `END RequestId: ${id}\n`;
    if (linesLeft === 0) return reportLine(random, id);
    const text = random.chance(0.25)
      ? JSON.stringify({ message: sentence(random), orderId: random.int(1000, 999_999), items: random.int(1, 9) })
      : sentence(random);
    return `${isoTime(time)}\t${id}\t${random.chance(0.95) ? 'INFO' : 'WARN'}\t${text}\n`;
  };
}

function reportLine(random: Random, id: string): string {
  const duration = random.around(60);
  const columns = [
    `REPORT RequestId: ${id}`,
    `Duration: ${duration.toFixed(2)} ms`,
    `Billed Duration: ${Math.ceil(duration)} ms`,
    'Memory Size: 512 MB',
    `Max Memory Used: ${random.int(88, 140)} MB`,
    ...(random.chance(0.02) ? [`Init Duration: ${random.around(300).toFixed(2)} ms`] : []),
  ];
  return `${columns.join('\t')}\t\n`;
}

type Member = readonly [name: string, value: () => unknown];

/** 500 kinds of line, each with its own choice and order of 300 keys, some nested. A few values clash in type. */
export function manyShapes(random: Random): LineWriter {
  const attributes: Member[] = [
    ['Id', () => random.hex(16)],
    ['Ref', () => random.uuid()],
    ['Count', () => random.int(0, 500)],
    ['Total', () => Math.round(random.around(40) * 100) / 100],
    ['State', () => random.popular(['active', 'pending', 'closed', 'failed'])],
    ['Cached', () => random.chance(0.7)],
    ['Note', () => sentence(random)],
    ['UpdatedAt', () => isoTime(random.int(1.7e12, 1.79e12))],
    ['Labels', () => times(random.int(0, 4), () => random.pick(NOUNS))],
    ['Owner', () => ({ id: random.int(1, 99_999), team: random.popular(NOUNS) })],
    ['Limits', () => ({ soft: random.int(1, 99), window: { seconds: random.pick([1, 60, 3600]) } })],
    ['Version', () => (random.chance(0.98) ? random.int(1, 40) : 'unknown')],
    ['Parent', () => (random.chance(0.5) ? null : random.hex(8))],
    ['Latency', () => Math.round(random.around(12))],
    ['Region', () => random.popular(['eu', 'us', 'apac'])],
  ];
  const members = NOUNS.flatMap((noun) => attributes.map(([suffix, value]): Member => [noun + suffix, value]));
  const shapes = times(500, () => times(random.int(4, 14), () => random.pick(members)));
  return (time) => {
    const line: Record<string, unknown> = { timestamp: isoTime(time), level: 'info', message: sentence(random) };
    for (const [name, value] of random.popular(shapes)) line[name] = value();
    return JSON.stringify(line);
  };
}
