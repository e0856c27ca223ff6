import type { Layout } from './layout.ts';
import { findValueGap } from './value-gap.ts';
import { BROKEN, UNFINISHED, type ValueScanner } from './value-scanner.ts';
import type { Window } from './window.ts';

/** Passes over what lies beyond the size limit of one record, across any number of windows. */
export class OversizedRest {
  /** Of the record's first byte. */
  readonly position: number;
  isOver = false;
  private readonly layout: Layout;
  /** In the middle of the record, for as long as that looks like JSON. */
  private scanner: ValueScanner | undefined;

  constructor(position: number, layout: Layout, scanner: ValueScanner | undefined) {
    this.position = position;
    this.layout = layout;
    this.scanner = scanner;
  }

  /** Returns the offset that it got to. Only in a list may a value go on past a line end. */
  skip(window: Window, at: number, stopAt: number, inList: boolean): number {
    const { scanner, layout } = this;
    const lineEnd = window.find(layout.lineEnd, at);
    if (scanner) {
      const end = scanner.scan(window.bytes, window.view, at, inList ? stopAt : Math.min(stopAt, lineEnd));
      if (end >= 0) return this.finish(end);
      if (end === UNFINISHED && (inList || lineEnd >= stopAt)) return stopAt;
      this.scanner = undefined;
      return end === BROKEN ? scanner.brokenAt : lineEnd;
    }
    const gap = layout.sideBySide ? findValueGap(window, at) : lineEnd;
    if (gap < lineEnd) return this.finish(gap);
    return lineEnd === window.length ? stopAt : this.finish(lineEnd + 1);
  }

  private finish(end: number): number {
    this.isOver = true;
    return end;
  }
}
