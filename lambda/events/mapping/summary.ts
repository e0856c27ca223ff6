import { ByteWriter } from '../../json/byte-writer.ts';
import { JsonNode } from '../../json/node.ts';
import { EncodedText, type Slab } from '../../json/slab.ts';
import { MESSAGE } from '../core-fields.ts';
import type { LogEvent, StoredValue } from '../event.ts';

const SPACE = 0x20;
const SLAB_BYTES = 32 * 1024;
const USUAL_BYTES = 1024;

let out = new ByteWriter(0);
let limit = 0;

/**
 * A message made of an event's values. It copies their bytes, as joining them as strings would decode each one only to
 * encode it again. All summaries write to one place, so finish one before starting the next.
 */
export class Summary {
  private readonly start: number;

  constructor() {
    if (out.length >= limit) {
      out = new ByteWriter(SLAB_BYTES);
      limit = SLAB_BYTES - USUAL_BYTES;
    }
    this.start = out.length;
  }

  add(value: StoredValue): this {
    if (value instanceof JsonNode) out.copy((value.slab as Slab).view, value.start, value.end);
    else if (typeof value === 'number') out.number(value);
    else out.text(typeof value === 'string' ? value : String(value));
    return this;
  }

  /** Adds the mark, a character that needs no escaping, and then the value, if there is one. */
  addWord(value: StoredValue | undefined, mark: number = SPACE): this {
    if (value === undefined) return this;
    out.byte(mark);
    return this.add(value);
  }

  putIn(event: LogEvent): void {
    const slab = new EncodedText(out, this.start, out.length);
    slab.hasEscapes = true;
    event.put(MESSAGE, JsonNode.spanning('string', slab, this.start, out.length));
  }
}
