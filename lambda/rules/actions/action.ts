import { MESSAGE } from '../../events/core-fields.ts';
import type { FieldValue, LogEvent } from '../../events/event.ts';
import type { Source } from '../../records/source.ts';
import { NO_PARTS, type Parts } from '../patterns/selector.ts';
import { EventRedaction } from '../redaction/event-redaction.ts';
import type { Policy } from '../redaction/policy.ts';

/** One event on its way through the rules that match it. */
export class Passage {
  readonly event: LogEvent;
  readonly source: Source;
  readonly timeZone: string | undefined;
  /** The message before any rule changed it. */
  readonly parsedMessage: FieldValue | undefined;
  /** The parts of the source's names that the current rule's match named. */
  parts: Parts = NO_PARTS;
  dropped = false;
  /** Whether any pattern matched, once one has been tried. */
  extracted: boolean | undefined = undefined;
  /** The redactions that matching rules asked for. */
  readonly policies: Policy[] = [];
  private started: EventRedaction | undefined = undefined;

  constructor(event: LogEvent, source: Source, timeZone: string | undefined) {
    this.event = event;
    this.source = source;
    this.timeZone = timeZone;
    this.parsedMessage = event.get(MESSAGE);
  }

  get redaction(): EventRedaction {
    this.started ??= new EventRedaction(this.event);
    return this.started;
  }

  get hasRedaction(): boolean {
    return this.started !== undefined;
  }
}

export type Action = (passage: Passage) => void;
