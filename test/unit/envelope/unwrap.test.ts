import { expect, test } from 'vitest';
import { messageBody } from '../../../lambda/envelope/queue-message.ts';
import { unwrap } from '../../../lambda/envelope/unwrap.ts';

const s3Event = (key, eventName = 'ObjectCreated:CompleteMultipartUpload') =>
  JSON.stringify({
    Records: [
      { eventName, awsRegion: 'eu-west-1', s3: { bucket: { name: 'logs' }, object: { key, size: 9, eTag: 'e1' } } },
    ],
  });
const busEvent = (key, type = 'Object Created') =>
  JSON.stringify({
    source: 'aws.s3',
    'detail-type': type,
    detail: { bucket: { name: 'logs' }, object: { key, etag: 'e1', 'version-id': 'v1' } },
  });
const throughSns = (message) => JSON.stringify({ Type: 'Notification', Message: message });

test.each([
  ['a direct notification', s3Event('a.log'), [{ key: 'a.log', etag: 'e1', region: 'eu-west-1', size: 9 }]],
  ['a form-encoded key', s3Event('d%3D1/a+b%2Bc%3A00%C3%A9&.log'), [{ key: 'd=1/a b+c:00é&.log' }]],
  ['a notification in an SNS wrapper', throughSns(s3Event('a.log')), [{ key: 'a.log' }]],
  ['an EventBridge event', busEvent('a+b.log'), [{ key: 'a+b.log', otherKey: 'a b.log', versionId: 'v1' }]],
  ["CloudTrail's own message", '{"s3Bucket":"logs","s3ObjectKey":["a","b"]}', [{ key: 'a' }, { key: 'b' }]],
  ['a test event', '{"Service":"Amazon S3","Event":"s3:TestEvent"}', []],
  ["CloudTrail's test message", throughSns('CloudTrail validation message.'), []],
  ['a deletion', s3Event('a.log', 'ObjectRemoved:Delete'), []],
  ['a deletion on EventBridge', busEvent('a.log', 'Object Deleted'), []],
])('understands %s', (_name, body, objects) => {
  expect(unwrap(body)).toMatchObject(objects.map((object) => ({ type: 'object', bucket: 'logs', ...object })));
});

test.each(['secret words', 'null', '[1]', '{"Records":[{"secret":1}]}', '{"logferry":2,"type":"secret"}'])(
  'refuses %s without quoting it',
  (body) => {
    expect(() => unwrap(body)).toThrow(expect.objectContaining({ code: 'unknown_message' }));
    expect(() => unwrap(body)).not.toThrow(/secret/);
  },
);

test.each([
  '{"logferry":1,"type":"payload","region":"r","labels":{"a":"b","data":"c"},"data":"H4/I"}',
  '{"logferry":1,"type":"payload","region":"r","data":"H4/I"}',
  '{"logferry":1,"type":"payload","region":"r","data":"H4\\/I"}',
  '{"logferry":1,"data":"H4/I","type":"payload","region":"r"}',
])('reads the payload message %s', (body) => {
  expect(unwrap(body)).toEqual([JSON.parse(body)]);
});

test('a body holds no character that SQS forbids', () => {
  const message = {
    logferry: 1,
    type: 'object',
    bucket: 'logs',
    key: 'a',
    from: { position: 1, state: '\uffff\ud800' },
  };
  expect(messageBody(message)).toMatch(/^[ -~]+$/);
  expect(unwrap(messageBody(message))).toEqual([message]);
});
