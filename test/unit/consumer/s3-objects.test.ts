import { createServer } from 'node:http';
import { S3Client } from '@aws-sdk/client-s3';
import { expect, onTestFinished, test } from 'vitest';
import { openObject } from '../../../lambda/aws/s3-objects.ts';
import { collect } from '../../../lambda/bytes/chunks.ts';
import { close, listen } from '../../rig/loopback.ts';
import { until } from '../../rig/until.ts';

async function s3(respond, bodies = []) {
  const server = createServer(respond);
  const endpoint = `http://127.0.0.1:${await listen(server)}`;
  onTestFinished(() => close(server));
  const client = new S3Client({ endpoint, forcePathStyle: true, maxAttempts: 1 });
  const send = async (command) => {
    const output = await client.send(command);
    bodies.push(output.Body);
    return output;
  };
  return () => openObject({ send }, { bucket: 'logs', key: 'a' });
}

const refuse = (response, status, code) => response.writeHead(status).end(`<Error><Code>${code}</Code></Error>`);

test.each([
  [404, 'NoSuchKey', { code: 'object_missing' }],
  [403, 'InvalidObjectState', { code: 'object_archived' }],
  [403, 'AccessDenied', { name: 'AccessDenied' }],
  [503, 'SlowDown', { name: 'SlowDown' }],
])('%i %s gives %o', async (status, code, error) => {
  const open = await s3((_request, response) => refuse(response, status, code));
  await expect(open()).rejects.toMatchObject(error);
});

test('a later read asks for the version that the first one found, and fails if it is gone', async () => {
  const asked = [];
  const open = await s3(({ url, headers }, response) => {
    asked.push([new URL(url, 'http://s3').searchParams.get('versionId'), headers['if-match'], headers.range]);
    if (asked.length > 1) refuse(response, 412, 'PreconditionFailed');
    else response.writeHead(200, { etag: '"e1"', 'x-amz-version-id': 'v1', 'content-length': 4 }).end('abcd');
  });
  const object = await open();
  await expect(collect(object.read(2, 4))).rejects.toMatchObject({ code: 'object_replaced' });
  expect(asked[1]).toEqual(['v1', '"e1"', 'bytes=2-3']);
});

test('a download that breaks while it waits its turn fails when it is read, and not the process', async () => {
  const bodies = [];
  const replies = [];
  const open = await s3((_request, response) => {
    response.writeHead(200, { 'content-length': 99, 'x-amz-checksum-crc32': 'AAAAAA==' }).write('abcd');
    replies.push(response);
  }, bodies);
  const object = await open();
  replies[0].destroy();
  await until('the download to break', () => bodies[0].closed);
  await expect(collect(object.read(0, object.size))).rejects.toThrow();
});

test.each([{}, { 'x-amz-checksum-crc32': 'AAAAAA==' }])('a download that is cut short fails (%o)', async (checksum) => {
  const open = await s3((_request, response) => {
    response.writeHead(200, { 'content-length': 99, ...checksum }).write('abcd');
    setTimeout(() => response.destroy(), 200);
  });
  await expect(open().then((object) => collect(object.read(0, object.size)))).rejects.toThrow();
});
