import { gunzipSync, gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesInMemory } from '../../../lambda/bytes/chunks.ts';
import { gunzipAtOnce } from '../../../lambda/bytes/gzip.ts';
import { inflate, RATIO_FREE_BYTES } from '../../../lambda/bytes/inflate.ts';
import { CHUNK_BYTES } from '../../../lambda/bytes/inflater.ts';
import { numberedLines } from '../../support/pipeline.ts';

const SHORT = 'one\ntwo\n';
const LONG = `${numberedLines(100_000).join('\n')}\n`;

async function read(stored) {
  const chunks = [];
  try {
    const content = await inflate(Buffer.isBuffer(stored) ? bytesInMemory(stored) : stored);
    for await (const chunk of content.chunks) chunks.push(chunk);
    return { text: Buffer.concat(chunks).toString() };
  } catch (error) {
    return { text: Buffer.concat(chunks).toString(), error };
  }
}

const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const layered = (times, text) => (times === 0 ? text : gzipSync(layered(times - 1, text)));

test.each([
  ['plain text', () => Buffer.from(LONG), LONG],
  ['no bytes', () => Buffer.alloc(0), ''],
  ['gzip', () => gzipSync(LONG), LONG],
  ['gzip of nothing', () => gzipSync(''), ''],
  ['gzip members in a row', () => join(gzipSync(SHORT), gzipSync(LONG), gzipSync(SHORT)), SHORT + LONG + SHORT],
  [
    'members that each end in a line end',
    () => join(...[SHORT, LONG, SHORT].flatMap((text) => [gzipSync(text), '\n'])),
    SHORT + LONG + SHORT,
  ],
  ['one member and a line end', () => join(gzipSync(SHORT), '\n'), SHORT],
  ['members inside another layer', () => gzipSync(join(gzipSync(SHORT), gzipSync(LONG))), SHORT + LONG],
  ['gzip padded with zeros', () => join(gzipSync(LONG), Buffer.alloc(200_000)), LONG],
  ['zstd frames in a row', () => join(zstdCompressSync(LONG), zstdCompressSync(SHORT)), LONG + SHORT],
  ['gzip inside zstd', () => zstdCompressSync(gzipSync(LONG)), LONG],
  ['four layers', () => layered(4, SHORT), SHORT],
])('reads %s', async (_name, make, text) => {
  const result = await read(make());
  expect(result.error).toBeUndefined();
  expect(result.text === text).toBe(true);
});

test.each([
  ['short', SHORT],
  ['long', LONG],
])('damaged %s gzip gives all its text before it fails', async (_name, text) => {
  const whole = gzipSync(text);
  const badChecksum = join(whole.subarray(0, -8), 'xxxx', whole.subarray(-4));
  const damaged = [whole.subarray(0, -3), badChecksum, join(whole, 'trailing words'), join(whole, '\0\0', whole)];
  for (const bytes of damaged) {
    const result = await read(bytes);
    expect(result.error).toMatchObject({ code: 'corrupt' });
    expect(text.startsWith(result.text)).toBe(true);
    expect(result.text.length).toBe(text.length);
  }
});

test.each([
  ['gzip', gzipSync],
  ['zstd', zstdCompressSync],
])('%s that is cut in half gives its first part, then fails', async (_name, compress) => {
  const whole = compress(LONG);
  const { text, error } = await read(whole.subarray(0, whole.length >> 1));
  expect(error).toMatchObject({ code: 'corrupt' });
  expect(text.length).toBeGreaterThan(LONG.length / 4);
  expect(LONG.startsWith(text)).toBe(true);
});

test.each([
  ['without its last byte', (whole) => whole.subarray(0, -1)],
  ['with other text after it', (whole) => join(whole, 'more text\n')],
])('zstd %s is not taken for whole', async (_name, damage) => {
  expect((await read(damage(zstdCompressSync(LONG)))).error).toMatchObject({ code: 'corrupt' });
});

test('a zstd frame that needs more memory than the limit is refused, after those before it', async () => {
  // A frame with a window of 2^(10 + exponent) bytes, and one raw block.
  const frame = (exponent) => join(Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0, exponent << 3, 0x41, 0, 0]), SHORT);
  const { text, error } = await read(join(frame(15), frame(16)));
  expect([text, error?.code]).toEqual([SHORT, 'too_large']);
});

test('inflating at once agrees with zlib, whatever came before: sound, damaged, too large or of several members', () => {
  const member = fc.nat(3000).map((length) => gzipSync(LONG.slice(0, length)));
  const input = fc
    .tuple(fc.array(member, { minLength: 1, maxLength: 3 }), fc.constantFrom(0, 0, 0, 1, 9))
    .map(([members, cut]) => join(...members).subarray(0, cut > 0 ? -cut : undefined));
  const textOrNothing = (inflateIt) => {
    try {
      return inflateIt()?.toString();
    } catch {
      return undefined;
    }
  };
  const property = fc.property(input, fc.integer({ min: 1, max: 9000 }), (gzipped, most) => {
    const expected = textOrNothing(() => gunzipSync(gzipped, { maxOutputLength: most }));
    expect(textOrNothing(() => gunzipAtOnce(gzipped, most).inflated)).toBe(expected);
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test('a download that breaks is not taken for a damaged object', async () => {
  const whole = gzipSync(LONG);
  const reset = new Error('socket hang up');
  for (const length of [1, 100, 100_000]) {
    const stored = {
      size: whole.length,
      async *read() {
        yield whole.subarray(0, length);
        throw reset;
      },
    };
    expect((await read(stored)).error).toBe(reset);
  }
});

test('members that end at or near the end of a chunk are read whole, however the input is divided', async () => {
  const length = fc
    .tuple(fc.nat(2), fc.integer({ min: -1, max: 1 }))
    .map(([chunks, off]) => chunks * CHUNK_BYTES + off);
  const property = fc.asyncProperty(
    fc.array(length, { minLength: 2, maxLength: 4 }),
    fc.nat(3),
    async (lengths, cut) => {
      const texts = [LONG.slice(0, 2 * CHUNK_BYTES), ...lengths.map((each) => LONG.slice(0, Math.max(0, each)))];
      const members = texts.map((text) => gzipSync(text));
      const pieces = members.flatMap((member) => [
        member.subarray(0, member.length - cut),
        member.subarray(member.length - cut),
      ]);
      const result = await read({
        size: join(...members).length,
        async *read() {
          yield* pieces;
        },
      });
      expect(result.error).toBeUndefined();
      expect(result.text === texts.join('')).toBe(true);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a fifth layer is refused', async () => {
  expect((await read(layered(5, SHORT))).error).toMatchObject({ code: 'too_large' });
});

test('a bomb is stopped early', async () => {
  const member = gzipSync(Buffer.alloc(2 ** 24, 'a'));
  const { text, error } = await read(gzipSync(join(...Array(600).fill(member))));
  expect(error).toMatchObject({ code: 'too_large' });
  expect(text.length).toBeLessThanOrEqual(2 * RATIO_FREE_BYTES);
});
