import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { withRules } from './run-rules.ts';

const { one } = withRules();
const asText = withRules([{ format: 'text' }]).one;
const messageOf = async (line) => (await asText(line)).get('message');

describe('default masking of fields', () => {
  it.each(
    `password Passwd db_pass newPassword2 password_confirmation PASSWORD Authorization proxy-authorization Cookie
    set-cookie sessionToken X-Amz-Security-Token access_token x-api-key apiKey client_secret SecretAccessKey
    private_key jwt spring.datasource.password`.split(/\s+/),
  )('masks %s at any depth, and in text', async (name) => {
    expect((await one({ a: [{ b: { [name]: 'x9' } }] })).json).toContain('"[REDACTED]"');
    expect(await messageOf(`saw ${name}=x9 here`)).toBe(`saw ${name}=[REDACTED] here`);
  });

  it.each(
    `tokenCount nextToken NextContinuationToken page_token clientToken passwordPolicy passwordLastUsed hasPassword
    secretId secretArn accessKeyId key max_tokens tokenType bypass author cookieConsent sessionId OLDPWD`.split(/\s+/),
  )('leaves %s alone', async (name) => {
    expect((await one({ [name]: 'value-1234', note: `${name}=value-1234` })).json).not.toContain('REDACTED');
  });

  it.each([
    [
      {
        headers: [
          { name: 'Host', value: 'kept' },
          { value: 's3cr3t', name: 'authorization' },
        ],
      },
    ],
    [{ env: [{ Key: 'DB_PASSWORD', Value: 's3cr3t' }], other: 'kept' }],
    [{ rawHeaders: ['Host', 'kept', 'Cookie', 's3cr3t'] }],
    [
      {
        headers: [
          ['Host', 'kept'],
          ['X-Api-Key', 's3cr3t'],
        ],
      },
    ],
    [{ cookies: { sid: ['s3cr3t'] }, other: 'kept' }],
    [{ credentials: { accessKeyId: 'kept', sessionToken: 's3cr3t' } }],
    [{ body: JSON.stringify({ inner: JSON.stringify({ password: 'a"s3cr3t', user: 'kept' }) }) }],
    [{ 'https://kept/?token=s3cr3t': 200 }],
    ['{"password":"first","other":"kept","password":"s3cr3t"}'],
    ['{"pass\\u0077ord":"s3cr3t","other":"kept"}'],
  ])('masks the secret in %j and no more', async (line) => {
    const { json } = await one(line);
    expect(json).not.toContain('s3cr3t');
    expect(json).toContain('kept');
  });

  it('masks numbers, and leaves what says that there is no secret', async () => {
    const { get } = await one({ password: 987654, copy: 987654, secret: true, token: '', cookie: null, PWD: '/srv' });
    expect(get('app')).toMatchObject({
      password: '[REDACTED]',
      copy: '[REDACTED]',
      secret: true,
      token: '',
      PWD: '/srv',
    });
  });

  it('does not garble an event whose secret is short', async () => {
    const { get } = await one({ password: 'a', token: 'art', note: 'a start of art' });
    expect(get('app')).toEqual({ password: '[REDACTED]', token: '[REDACTED]', note: 'a start of [REDACTED]' });
  });

  it('does not let a line erase where it came from', async () => {
    const { get } = await one({ password: '/ecs/billing' }, { logGroup: '/ecs/billing' });
    expect(get('aws.cloudwatch.log_group')).toBe('/ecs/billing');
  });

  it('masks a credential that a rule moves or copies, and the copies of one that it removes', async () => {
    const rules = [{ rename: { password: 'p' } }, { set: { t: '{app.token}' }, remove: 'secret' }];
    const { json } = await withRules(rules).one({ password: 'q1', token: 'q2', secret: 'q3q3', note: 'is q3q3' });
    expect(json).not.toMatch(/q\d/);
  });

  it('can be extended, narrowed or turned off', async () => {
    const line = { password: 'p1', SSN: 's1', user: { pin: 'n1' }, pin: 'n2', designToken: 'd1', note: 'ssn=s2' };
    const app = async (redaction) => (await withRules([], { redaction }).one(line)).get('app');
    expect(await app({ credentials: false })).toEqual(line);
    expect(await app({ alsoMask: ['ssn', 'app.user.pin'], neverMask: 'design_token' })).toEqual({
      ...line,
      password: '[REDACTED]',
      SSN: '[REDACTED]',
      user: { pin: '[REDACTED]' },
      note: 'ssn=[REDACTED]',
    });
  });
});

describe('default masking of text', () => {
  it.each([
    'GET /a?user=b&access_token=«a,b;c»&page=2 HTTP/1.1',
    'next=%2Flogin%3Fpassword%3D«abc»%26x%3D1',
    'dial postgres://app:«p@ss»@db:5432/x failed',
    'Server=db;Pwd=«a,b»;Database=x',
    'sent Authorization: «Bearer abc.def» to the peer',
    'sent Authorization: «AWS4-HMAC-SHA256 Credential=AB/c, SignedHeaders=host, Signature=0f» twice',
    'got Cookie: «a=1; sid=xyz» from it',
    'login password="«two \\" words»" ok',
    "got {'api_key': '«k1»', 'n': 1}",
    'User(name=ann, password=«p1»)',
    'run --password=«p1» -v',
    'API key: «k-1234» is in use',
    'the password: «swordfish»',
    'body <password>«p1»</password>',
    'cut {"a":1,"password":"«cut off here»',
    'bad {"a":1,,"secret": «1234»,"cookies":«{"a":"}"}»,"b":2',
    'bad [{"name":"Cookie","value":"«a=1»"},{"name":"Host","value":"h"}',
    'log "{\\"token\\":\\"«t1»\\",\\"n\\":1}"',
    'used «Zx81-long» then password=«Zx81-long»',
  ])('%s', async (marked) => {
    expect(await messageOf(marked.replace(/[«»]/g, ''))).toBe(marked.replace(/«.*?»/g, '[REDACTED]'));
  });

  it.each([
    'invalid token: expired',
    'SyntaxError: Unexpected token: <',
    'password: must be longer',
    'could not read secret: AccessDeniedException',
    'read arn:aws:secretsmanager:eu-west-1:111111111111:secret:db-AbCdEf',
    'got password= user=ann',
    'got {"url":"/a?token=","next":"b"',
    'see http://host:8080?from=ann@example.com',
    'usage: login <password> now',
    'tests done, pass: 12',
  ])('leaves alone: %s', async (line) => {
    expect(await messageOf(line)).toBe(line);
  });

  it('leaves no copy of a secret, however it is spelled', async () => {
    const tail = fc.string({ unit: fc.constantFrom(...'ab1 "\\/%&=+é😀<'), minLength: 3, maxLength: 10 });
    await fc.assert(
      fc.asyncProperty(tail, async (tail) => {
        const secret = `x${tail}QZQZQ`;
        const escaped = JSON.stringify(secret).replace(
          /[^ -~]/g,
          (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
        );
        const copies = [
          secret,
          escaped,
          encodeURIComponent(secret),
          encodeURIComponent(escaped),
          new URLSearchParams({ q: secret }),
        ];
        const line = { before: copies.map((copy) => `(${copy})`), password: secret, [`k${secret}`]: 1 };
        expect((await one(line)).json).not.toContain('QZQZQ');
      }),
      { seed: 7, numRuns: 200 },
    );
  });

  // Each would take hours if any step were quadratic.
  it.each([
    'password=',
    'token:',
    'token: ',
    '<secret>',
    'cookie=a; ',
    '%25',
    '\\',
    'a://b:',
    'secret={',
    'name:',
    'a',
  ])('takes a long line of %s in its stride', async (piece) => {
    const message = await messageOf(`x password=abcdefgh ${piece.repeat(400_000 / piece.length)}`);
    expect(message.slice(0, 21)).toBe('x password=[REDACTED]');
  });

  it('copes with thousands of secrets that begin alike', async () => {
    const password = Array.from({ length: 900 }, (_, n) => `${'z'.repeat(n + 3)}y`);
    expect((await one({ password, note: `${'z'.repeat(500_000)}y` })).json).not.toContain('zzzy');
  });
});
