import type { Target } from '../indices/placement.ts';
import type { ByteWriter } from '../json/byte-writer.ts';

/** A document that the cluster will never take as it is. */
export interface Refusal {
  readonly id: string;
  readonly index: string;
  readonly position: number;
  /** The engine's error type. Unlike `reason`, it never quotes the document. */
  readonly type: string;
  readonly reason: string;
  readonly document: string;
}

/** Hears what becomes of documents. Each is reported exactly once: stored, duplicate, refused or abandoned. */
export interface Consignor {
  readonly target: Target;
  stored(): void;
  duplicate(): void;
  retried(): void;
  /** Resolves once the documents are set aside for good. */
  setAside(refusals: readonly Refusal[]): Promise<void>;
  refused(): void;
  abandoned(cause: unknown): void;
}

const NEWLINE = 0x0a;

/** The body of one bulk request, with what is needed to judge and resend its items one by one. */
export class Batch {
  readonly out: ByteWriter;
  /** Some item is bound for a target that has `findStored`. */
  hasLateItems = false;
  count = 0;
  private settledCount = 0;
  private readonly ends: number[] = [];
  private readonly positions: number[] = [];
  /** Each item's place in `consignors`, counted from one, which is cleared as its fate is reported. */
  private readonly owners: number[] = [];
  private consignors: Consignor[] = [];
  private lastConsignor: Consignor | undefined = undefined;

  constructor(out: ByteWriter) {
    this.out = out;
  }

  /** The lists keep their room: new ones would outlive the young generation, and bring on full collections. */
  emptied(): this {
    this.out.length = this.count = this.settledCount = 0;
    this.hasLateItems = false;
    this.consignors = [];
    this.lastConsignor = undefined;
    return this;
  }

  /** Makes an item of the action line and document line written to `out` since the last item. */
  add(consignor: Consignor, position: number): void {
    const { consignors } = this;
    if (this.lastConsignor !== consignor) {
      this.lastConsignor = consignor;
      consignors.push(consignor);
      this.hasLateItems ||= consignor.target.findStored !== undefined;
    }
    const item = this.count++;
    this.ends[item] = this.out.length;
    this.positions[item] = position;
    this.owners[item] = consignors.length;
  }

  /** Moves what was written since the last item to another batch. */
  moveUnaddedTo(other: Batch): void {
    other.out.buffer(this.out.bytes.subarray(this.startOf(this.count), this.out.length));
    this.discardUnadded();
  }

  discardUnadded(): void {
    this.out.length = this.startOf(this.count);
  }

  /** Who is waiting to hear of the item, unless they have been told. */
  consignorOf(item: number): Consignor | undefined {
    const owner = this.owners[item] as number;
    return owner === 0 ? undefined : this.consignors[owner - 1];
  }

  /** The items that have no outcome yet. */
  unsettled(): number[] {
    const items: number[] = new Array(this.count - this.settledCount);
    for (let item = 0, at = 0; item < this.count; item++) if (this.owners[item] !== 0) items[at++] = item;
    return items;
  }

  get isSettled(): boolean {
    return this.settledCount === this.count;
  }

  /** Returns who must be told of the item's outcome, the first time only. */
  settle(item: number): Consignor | undefined {
    const consignor = this.consignorOf(item);
    if (consignor !== undefined) this.settledCount++;
    this.owners[item] = 0;
    return consignor;
  }

  abandon(cause: unknown): void {
    for (const item of this.unsettled()) this.settle(item)?.abandoned(cause);
  }

  sizeOf(item: number): number {
    return this.startOf(item + 1) - this.startOf(item);
  }

  /** The request body for these items, which are in order. */
  body(items: readonly number[]): Buffer {
    const first = items[0] as number;
    if (items.at(-1) === first + items.length - 1) return this.slice(first, first + items.length);
    return Buffer.concat(items.map((item) => this.slice(item, item + 1)));
  }

  positionOf(item: number): number {
    return this.positions[item] as number;
  }

  idOf(item: number): string {
    const bytes = this.slice(item, item + 1);
    return JSON.parse(bytes.toString('utf8', 0, bytes.indexOf(NEWLINE))).create._id;
  }

  /** The document line, with its line end. */
  documentOf(item: number): Buffer {
    const bytes = this.slice(item, item + 1);
    return bytes.subarray(bytes.indexOf(NEWLINE) + 1);
  }

  private slice(from: number, to: number): Buffer {
    return this.out.bytes.subarray(this.startOf(from), this.startOf(to));
  }

  private startOf(item: number): number {
    return item === 0 ? 0 : (this.ends[item - 1] as number);
  }
}
