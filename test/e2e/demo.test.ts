import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('the demo ships all that it sends, each of its searches finds something, and its story ends well', async () => {
  const { stdout } = await promisify(execFile)('npm', ['start', '--silent']);
  expect(stdout).toContain('subscribed: /aws/lambda/orders');
  expect(stdout.match(/^ +[1-9][\d,]* events, by \S+: \S/gm)).toHaveLength(5);
  expect(stdout).toContain('sent 20,000 = indexed 20,000');
  expect(stdout).toContain('at async handleRequest (/app/src/server.js:31:5)');
  expect(stdout).toContain('11% (22 of 200), which is what the alert said');
  expect(stdout).toContain('messages at the webhook: firing, resolved\n');
});
