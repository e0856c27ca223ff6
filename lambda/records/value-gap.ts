/** Guesses, without a scan, where JSON objects that share a line meet. */
import { LOOKAHEAD_BYTES, type Window } from './window.ts';

export const LONGEST_GAP_BYTES = 16;

const CLOSE_BRACE = 0x7d;
const GAP = String.raw`[ \t,]{0,${LONGEST_GAP_BYTES}}(?=\{)`;
const BRACE_AND_GAP = new RegExp(String.raw`\}${GAP}`, 'g');

export const VALUE_GAP: RegExp = new RegExp(GAP, 'y');

/** The offset after the next closing brace that another object follows, or one past the window's end. */
export function findValueGap(window: Window, from: number): number {
  return window.find(BRACE_AND_GAP, from) + 1;
}

/** The usual JSON line: short, whole, ending with a brace and with no two values back to back. */
export function isLoneValue(window: Window, at: number, lineEnding: string): boolean {
  const lineEnd = window.find(lineEnding, at);
  if (lineEnd - at >= LOOKAHEAD_BYTES || lineEnd === window.length) return false;
  const last = window.textEnd(at, lineEnd) - 1;
  return window.bytes[last] === CLOSE_BRACE && window.find('}{', at) > last && window.find('} {', at) > last;
}
