import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { cliFolder } from '../support/cli.ts';
import { cloudWatchPayload, packed } from '../support/pipeline.ts';

const documentsIn = (stdout) =>
  stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test('prints one document a line in order, from files, stdin and saved events, and a summary apart', async () => {
  const event = JSON.stringify({ awslogs: { data: packed(cloudWatchPayload(['four'])) } });
  const { logferry } = cliFolder({ 'a.log': 'one\n\ntwo\n', 'event.json': event });
  const { code, stdout, stderr } = await logferry(['preview', 'a.log', '-', 'event.json'], {
    stdin: gzipSync('three'),
  });
  expect(documentsIn(stdout).map(({ message }) => message)).toEqual(['one', 'two', 'three', 'four']);
  expect([code, stderr]).toEqual([0, '4 events read: 4 documents, 0 dropped\n']);
});

test.each([
  [
    ['--log-group', '/aws/lambda/cart'],
    { service: { name: 'by-group' }, aws: { cloudwatch: { log_group: '/aws/lambda/cart' } } },
  ],
  [['--key', 'billing/a.log'], { service: { name: 'billing' }, aws: { s3: { object: { key: 'billing/a.log' } } } }],
  [['--key', 's3://logs/a.log'], { service: { name: 'logs' }, aws: { s3: { bucket: { name: 'logs' } } } }],
])('%j reads the file as if it came from there', async (args, expected) => {
  const config = 'rules:\n  - { name: cart, match: { logGroup: "/aws/lambda/*" }, project: by-group }\n';
  const { logferry } = cliFolder({ 'a.log': 'one', 'team.yaml': config });
  const { stdout } = await logferry(['preview', 'a.log', '--config', 'team.yaml', ...args]);
  expect(documentsIn(stdout)).toMatchObject([expected]);
});

test('says which files could not be read whole and why, and reads the others', async () => {
  const { logferry } = cliFolder({ 'cut.gz': gzipSync('one\ntw').subarray(0, -4), 'a.log': 'three' });
  const { code, stdout, stderr } = await logferry(['preview', 'cut.gz', 'absent\u001b[2J', '.', 'a.log']);
  expect(documentsIn(stdout).map(({ message }) => message)).toEqual(['one', 'three']);
  expect(code).toBe(1);
  expect(stderr).toContain('cut.gz: the gzip data is cut off');
  expect(stderr).toContain('absent\\u001b[2J: there is no such file');
  expect(stderr).toContain('.: it is a folder');
});
