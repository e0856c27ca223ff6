import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('the demo ships all that it sends, and each of its searches finds something', async () => {
  const { stdout } = await promisify(execFile)('npm', ['start', '--silent']);
  expect(stdout).toContain('subscribed: /aws/lambda/orders');
  expect(stdout.match(/^ +[1-9][\d,]* events, by \S+: \S/gm)).toHaveLength(5);
  expect(stdout).toContain('sent 20,000 = indexed 20,000');
});
