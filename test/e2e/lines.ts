import type { ScratchCluster } from '../rig/scratch-cluster.ts';

export function numbered(label: string, count: number): string[] {
  return Array.from({ length: count }, (_, index) => `${label} line ${index}`);
}

export function fileOf(lines: readonly string[]): string {
  return `${lines.join('\n')}\n`;
}

/** The message of every event that matches, sorted. */
export async function messagesIn(scratch: ScratchCluster, query?: string): Promise<string[]> {
  return (await scratch.documents<{ message: string }>(query, ['message'])).map(({ message }) => message).sort();
}
