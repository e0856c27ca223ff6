import { type Random, times } from './random.ts';
import { ACCOUNT, isoTime, type LineWriter, NOUNS, privateIp, publicIp, REGION } from './traffic.ts';

const ID_ALPHABET = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567';

interface ApiCall {
  readonly service: string;
  readonly name: string;
  readonly request: object;
  /** Only calls that change something record a response. */
  readonly response?: object;
}

const CALLS: readonly ((random: Random, noun: string) => ApiCall)[] = [
  (random, noun) => ({
    service: 's3',
    name: random.chance(0.8) ? 'GetObject' : 'HeadObject',
    request: { bucketName: `shop-${noun}s`, key: `${noun}/${random.hex(12)}.json` },
  }),
  (random, noun) => ({
    service: 'kms',
    name: 'Decrypt',
    request: { encryptionAlgorithm: 'SYMMETRIC_DEFAULT', encryptionContext: { table: noun, item: random.hex(8) } },
  }),
  (random) => ({
    service: 'ec2',
    name: 'DescribeInstances',
    request: { instancesSet: { items: times(random.int(1, 3), () => ({ instanceId: `i-0${random.hex(16)}` })) } },
  }),
  (random, noun) => ({
    service: 'sts',
    name: 'AssumeRole',
    request: { roleArn: `arn:aws:iam::${ACCOUNT}:role/${noun}`, roleSessionName: random.hex(8), durationSeconds: 3600 },
    response: { credentials: { accessKeyId: `ASIA${random.token(16, ID_ALPHABET)}`, sessionToken: random.token(360) } },
  }),
  (random, noun) => ({
    service: 'ssm',
    name: 'PutParameter',
    request: { name: `/shop/${noun}/limit`, type: 'String', overwrite: true },
    response: { version: random.int(1, 90), tier: 'Standard' },
  }),
  (_random, noun) => ({ service: 'dynamodb', name: 'DescribeTable', request: { tableName: `${noun}s` } }),
];

function roleSession(random: Random): object {
  const role = `${random.popular(NOUNS)}-task`;
  const roleId = `AROA${random.token(17, ID_ALPHABET)}`;
  const session = random.hex(12);
  return {
    type: 'AssumedRole',
    principalId: `${roleId}:${session}`,
    arn: `arn:aws:sts::${ACCOUNT}:assumed-role/${role}/${session}`,
    accountId: ACCOUNT,
    accessKeyId: `ASIA${random.token(16, ID_ALPHABET)}`,
    sessionContext: {
      sessionIssuer: { type: 'Role', principalId: roleId, arn: `arn:aws:iam::${ACCOUNT}:role/${role}`, userName: role },
      attributes: { creationDate: wholeSeconds(random.int(1.78e12, 1.79e12)), mfaAuthenticated: 'false' },
    },
  };
}

function wholeSeconds(time: number): string {
  return `${isoTime(time).slice(0, 19)}Z`;
}

export function cloudTrailRecords(random: Random): LineWriter {
  const callers = times(600, () => ({
    identity: roleSession(random),
    ip: random.chance(0.7) ? privateIp(random) : publicIp(random),
    agent: `aws-sdk-${random.pick(['js', 'java', 'go-v2'])}/${random.int(1, 3)}.${random.int(20, 60)}.0 os/linux`,
  }));
  return (time) => {
    const { identity, ip, agent } = random.popular(callers);
    const { service, name, request, response } = random.popular(CALLS)(random, random.popular(NOUNS));
    return JSON.stringify({
      eventVersion: '1.10',
      userIdentity: identity,
      eventTime: wholeSeconds(time),
      eventSource: `${service}.amazonaws.com`,
      eventName: name,
      awsRegion: REGION,
      sourceIPAddress: ip,
      userAgent: agent,
      ...(random.chance(0.02) && { errorCode: 'AccessDenied', errorMessage: `Not allowed: ${service}:${name}` }),
      requestParameters: request,
      responseElements: response ?? null,
      requestID: random.uuid(),
      eventID: random.uuid(),
      readOnly: response === undefined,
      eventType: 'AwsApiCall',
      managementEvent: service !== 's3',
      recipientAccountId: ACCOUNT,
      eventCategory: service === 's3' ? 'Data' : 'Management',
    });
  };
}
