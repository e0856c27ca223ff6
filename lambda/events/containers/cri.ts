import type { Envelope } from './envelope.ts';

const PREFIX = /^(\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[-+]\d\d:\d\d)) (stdout|stderr) ([PF])(?::\S{1,40})?(?: |$)/;

/** Reads a line of containerd or CRI-O, or several that a log router joined with their prefixes still on. */
export function unwrapCri(text: string): Envelope | undefined {
  const mayBeCri = text.charCodeAt(10) === 0x54 && text.charCodeAt(text.indexOf(' ', 20) + 1) === 0x73;
  const match = mayBeCri ? PREFIX.exec(text) : null;
  if (!match) return undefined;
  let partial = match[3] === 'P';
  const [first, ...others] = text.slice(match[0].length).split('\n');
  let joined = first as string;
  for (const line of others) {
    const prefix = PREFIX.exec(line);
    joined += (partial ? '' : '\n') + line.slice(prefix?.[0].length);
    partial = prefix?.[3] === 'P';
  }
  const stream = match[2] as string;
  return { format: 'cri', text: joined, partial, origin: stream, time: match[1], stream, metadata: undefined };
}
