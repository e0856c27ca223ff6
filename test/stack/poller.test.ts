import { expect, test } from 'vitest';
import { EXISTING, synthesize } from './synth.ts';

const ROLE = 'arn:aws:iam::222222222222:role/reader';

test('the poller lists buckets but reads none, and deletes only its own state', () => {
  const { pipeline: stack } = synthesize({
    destination: EXISTING,
    buckets: [
      { name: 'partner', notify: 'poll' },
      { name: 'foreign', notify: 'none', role: ROLE },
    ],
  });
  expect(stack.resourcesFor('Poller', 's3:ListBucket')).toContain('arn:aws:s3:::partner');
  expect(stack.resourcesFor('Poller', 'sts:AssumeRole')).toEqual([ROLE]);
  expect(stack.resourcesFor('Poller', 's3:GetObject').join()).not.toMatch(/partner|foreign|parked|payloads/);
  const deletable = stack.resourcesFor('Poller', 's3:DeleteObject').map((arn) => arn.replace(/^<.*?>/, ''));
  expect(deletable.sort()).toEqual(['/poller/*', '/subscriber/catch-up/*']);
  expect(stack.one('AWS::Events::Rule', 'Poller').Properties.ScheduleExpression).toBe('rate(1 minute)');
  expect(stack.all('Custom::LogferryBucketNotifications')).toEqual([]);
});

test('with nothing to poll or catch up on, it runs only for backfills', () => {
  const { pipeline: stack } = synthesize({ destination: EXISTING, buckets: [{ name: 'logs' }] });
  expect(stack.all('AWS::Events::Rule').filter(({ id }) => id.includes('Poller'))).toEqual([]);
  expect(stack.resourcesFor('Poller', 'sqs:SendMessage')).toHaveLength(1);
});
