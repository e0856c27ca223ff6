import { expect, test } from 'vitest';
import { CERTIFICATE, guardedCluster, signedWith } from '../cluster/guarded-cluster.ts';
import { deploy } from '../rig/deployment.ts';
import { REGION } from '../rig/environment.ts';
import { clusterForTest } from '../rig/fixtures.ts';
import { rigForTest } from '../rig/rig-fixtures.ts';
import { messagesIn } from './lines.ts';

test('the bundles ship to a cluster that takes only signed requests, each function as its own role', async () => {
  const scratch = clusterForTest();
  const rig = await rigForTest();
  const signers = new Set();
  const endpoint = await guardedCluster(scratch.url, (request, body) => {
    const isSigned = signedWith('local', REGION)(request, body) && 'x-amz-security-token' in request.headers;
    const [, accessKey] = /Credential=([^/]+)/.exec(request.headers.authorization ?? '') ?? [];
    signers.add(isSigned ? rig.iam.tags.get(rig.iam.identify(accessKey).arn)[0].Value : 'unsigned');
    return isSigned;
  });
  rig.secrets.put('ca', CERTIFICATE);
  rig.logs().createGroup('/app');
  const destination = { endpoint, auth: { type: 'sigv4' }, caSecret: 'ca' };
  await deploy(rig, scratch, { destination, logGroups: { include: '/app' }, bulk: { compress: true } });
  expect([...signers]).toEqual(['setup', 'dashboards']);

  rig.logs().write('/app', 'web-1', ['signed line']);
  await rig.settle();
  rig.events.runSchedules(/Housekeeper/);
  await rig.settle();
  expect(await messagesIn(scratch)).toEqual(['signed line']);
  expect([...signers]).toEqual(['setup', 'dashboards', 'consumer', 'housekeeper']);
});
