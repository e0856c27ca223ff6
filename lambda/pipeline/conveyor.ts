import type { LogEvent } from '../events/event.ts';
import { type Checkpoint, EventReader, type EventReaderOptions } from '../events/reader.ts';
import { specimens } from '../events/specimens.ts';
import type { LogRecord } from '../records/record.ts';
import type { Source } from '../records/source.ts';
import { EventWriter } from './event-writer.ts';
import type { Reading } from './stages.ts';

/** The code of all stages together does not fit the processor's cache, but that of one does, and so do this many events. */
const RECORDS_A_GROUP = 64;

/** Carries the records of one source to bulk requests. Each stage takes a whole group before the next stage starts. */
export class Conveyor {
  readonly readerOptions: EventReaderOptions;
  private readonly reader: EventReader;
  private readonly writer: EventWriter;
  private records: LogRecord[] = [];
  private events: LogEvent[] = [];

  constructor(reading: Reading, source: Source, { head, state }: Pick<EventReaderOptions, 'head' | 'state'> = {}) {
    this.writer = new EventWriter(reading, source);
    this.readerOptions = { source, settings: this.writer.rules.parse, head, state };
    this.reader = new EventReader(this.readerOptions, (event) => this.events.push(event));
    specimens.conveyor = this;
  }

  push(record: LogRecord): void {
    if (this.records.push(record) === RECORDS_A_GROUP) this.advance();
  }

  /** No more records will come, so none is held back for a later one to join. */
  end(): void {
    this.advance();
    this.reader.end();
  }

  /** Writes every event that is complete, and waits until there is room for more. */
  flush(): Promise<void> {
    this.advance();
    return this.writer.flush();
  }

  /** Holds only after a flush. */
  checkpoint(): Checkpoint {
    return this.reader.checkpoint();
  }

  private advance(): void {
    const { records, events } = this;
    this.records = [];
    this.reader.read(records);
    this.events = [];
    this.writer.accept(events);
    if (events.length > 0) specimens.events = events;
  }
}
