import { ByteWriter } from '../json/byte-writer.ts';
import { Batch, type Consignor } from './batch.ts';

/** Takes batches where they are going: to the cluster, or to a terminal. */
export interface Carrier {
  readonly pace: { readonly maxBytes: number; readonly maxInFlight: number };
  /**
   * Settles every item, or throws if there is no use in trying any further batch. Resolves to whether the batch's
   * buffer may be used again: a request that failed might still be reading from it.
   */
  carry(batch: Batch, signal: AbortSignal): Promise<boolean>;
}

/** Room for the document that does not fit any more. */
const OVERHANG_BYTES = 64 * 1024;
const MOST_SPARE_BATCHES = 5;
// Kept from run to run, because touching fresh megabytes costs more than filling them.
const spareBatches: Batch[] = [];

/** Fills batches during one run, and keeps a bounded number of them under way. */
export class Dispatcher {
  private filling: Batch;
  private readonly queued: Batch[] = [];
  private readonly underWay = new Set<Batch>();
  private readonly carrier: Carrier;
  private readonly halting = new AbortController();
  /** Quicker to ask than the signal. */
  private isHalted = false;
  private readonly waiters: (() => void)[] = [];

  constructor(carrier: Carrier) {
    this.carrier = carrier;
    this.filling = this.newBatch();
  }

  /** Where to write the next item, before calling `add`. */
  get out(): ByteWriter {
    return this.filling.out;
  }

  /** Aborted, with the cause, once nothing more will be sent. */
  get halted(): AbortSignal {
    return this.halting.signal;
  }

  /** Whether readers should wait for `room`. */
  get isFull(): boolean {
    return this.queued.length > 0;
  }

  add(consignor: Consignor, position: number): void {
    const full = this.filling;
    if (full.out.length > this.carrier.pace.maxBytes && full.count > 0) {
      this.filling = this.newBatch();
      full.moveUnaddedTo(this.filling);
      this.send(full);
    }
    if (this.isHalted) {
      this.filling.discardUnadded();
      consignor.abandoned(this.halted.reason);
    } else this.filling.add(consignor, position);
  }

  async room(): Promise<void> {
    while (this.isFull) await this.change();
  }

  /** Sends what is left, and resolves when every item has an outcome. Nothing may be added afterwards. */
  async drain(): Promise<void> {
    const last = this.filling;
    this.filling = new Batch(new ByteWriter(0));
    this.send(last);
    while (this.underWay.size > 0) await this.change();
  }

  /** Abandons every item that has no outcome yet. */
  halt(cause: unknown): void {
    this.isHalted = true;
    this.halting.abort(cause);
    for (const batch of [...this.underWay, ...this.queued.splice(0), this.filling]) batch.abandon(cause);
    this.underWay.clear();
    this.announceChange();
  }

  private newBatch(): Batch {
    return spareBatches.pop() ?? new Batch(new ByteWriter(this.carrier.pace.maxBytes + OVERHANG_BYTES));
  }

  private send(batch: Batch): void {
    if (this.isHalted) batch.abandon(this.halted.reason);
    else this.queued.push(batch);
    this.startQueued();
  }

  private startQueued(): void {
    while (this.underWay.size < this.carrier.pace.maxInFlight) {
      const batch = this.queued.shift();
      if (!batch) return;
      this.underWay.add(batch);
      void this.carry(batch);
    }
  }

  private async carry(batch: Batch): Promise<void> {
    try {
      const reusable = await this.carrier.carry(batch, this.halted);
      this.underWay.delete(batch);
      if (reusable && spareBatches.length < MOST_SPARE_BATCHES) spareBatches.push(batch.emptied());
    } catch (error) {
      this.halt(error);
    }
    this.startQueued();
    this.announceChange();
  }

  private change(): Promise<void> {
    return new Promise((resolve) => this.waiters.push(resolve));
  }

  private announceChange(): void {
    for (const wake of this.waiters.splice(0)) wake();
  }
}
