import type { LogEvent } from '../event.ts';

/**
 * What a line is to the event before it. `completes` joins it as its last line. `depends` joins it only if the line
 * after it joins too.
 */
export type Verdict = 'starts' | 'joins' | 'completes' | 'depends';

/** Decides which lines make one event. Its verdicts depend on no line before the event's first. */
export interface Joiner {
  /** Starts an event, given what its first line says alone. Returns false if no line can join it. */
  begin(line: string, event: LogEvent, freeText: boolean): boolean;
  judge(line: string): Verdict;
}

/** Joins every line to the last one that `startsEvent` accepted. */
export function joinUntil(startsEvent: (line: string) => boolean): Joiner {
  return { begin: () => true, judge: (line) => (startsEvent(line) ? 'starts' : 'joins') };
}

export function isBlank(line: string): boolean {
  const first = line.charCodeAt(0);
  return !(first > 0x20 && first < 0x7f) && line.trim() === '';
}
