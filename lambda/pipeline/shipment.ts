import type { Consignor, Refusal } from '../bulk/batch.ts';
import { DisplacedError } from '../bulk/settle.ts';
import type { UnreadableError } from '../bytes/unreadable.ts';
import type { Cursor } from '../envelope/queue-message.ts';
import { specimens } from '../events/specimens.ts';
import type { Target } from '../indices/placement.ts';
import { type Books, emptyBooks } from './books.ts';
import type { Job } from './job.ts';

/** The progress of one job in one run. */
export class Shipment<J extends Job = Job> {
  readonly job: J;
  readonly books: Books;
  /** Every event before this point has been read. Undefined is wherever the job starts. */
  readUpTo: Cursor | undefined;
  /** In epoch milliseconds. Undefined if the run ended before this job's turn. */
  startedAt: number | undefined;
  /** Reading got to the end of the input, or to where it becomes unreadable. */
  readToEnd = false;
  unreadable: UnreadableError | undefined;
  /** Why the job must be tried again, if anything went wrong. */
  failure: { readonly cause: unknown } | undefined;
  /** Targets that turned out not to be writable. */
  displacedFrom: Set<Target> | undefined = undefined;
  /** Of the events read, for measuring lag. */
  earliestSourceTime: number = Number.POSITIVE_INFINITY;
  private tagged: Map<string, number> | undefined = undefined;
  private earliestAbandoned: { readonly readAfter: Cursor | undefined } | undefined;

  constructor(job: J, books: Books = emptyBooks()) {
    this.books = books;
    this.job = job;
  }

  /** How many events had each tag before their document was written. */
  get tagCounts(): Map<string, number> {
    this.tagged ??= new Map();
    return this.tagged;
  }

  /** Once the run is over: whether nothing is left to do, apart from keeping what is `unreadable`. */
  get isComplete(): boolean {
    return this.readToEnd && !this.failure;
  }

  /** Once the run is over: every event before this point is safe. Undefined means that no progress is certain. */
  get safeUpTo(): Cursor | undefined {
    return this.earliestAbandoned ? this.earliestAbandoned.readAfter : this.readUpTo;
  }

  fail(cause: unknown): void {
    this.failure ??= { cause };
  }

  /** Keeps the books for documents that go to `target`, until `readUpTo` next moves. */
  consignor(target: Target): Consignor {
    const consignor = new ShipmentConsignor(this, target);
    specimens.consignor = consignor;
    return consignor;
  }

  abandon(readAfter: Cursor | undefined, cause: unknown): void {
    this.books.unfinished++;
    this.holdAt(readAfter, cause);
  }

  /** The run is over while the job is still being read: whatever the reader goes on to do does not count. */
  cutShort(cause: unknown): void {
    this.holdAt(this.readUpTo, cause);
  }

  private holdAt(readAfter: Cursor | undefined, cause: unknown): void {
    this.fail(cause);
    const earliest = this.earliestAbandoned;
    if (!earliest || (readAfter?.position ?? -1) < (earliest.readAfter?.position ?? -1)) {
      this.earliestAbandoned = { readAfter };
    }
  }
}

class ShipmentConsignor implements Consignor {
  readonly target: Target;
  private readonly shipment: Shipment;
  private readonly readAfter: Cursor | undefined;

  constructor(shipment: Shipment, target: Target) {
    this.shipment = shipment;
    this.target = target;
    this.readAfter = shipment.readUpTo;
  }

  stored(): void {
    this.shipment.books.indexed++;
  }

  duplicate(): void {
    this.shipment.books.duplicate++;
  }

  retried(): void {
    this.shipment.books.retried++;
  }

  setAside(refusals: readonly Refusal[]): Promise<void> {
    return this.shipment.job.setAside(refusals);
  }

  refused(): void {
    this.shipment.books.parked++;
  }

  abandoned(cause: unknown): void {
    const { shipment } = this;
    if (cause instanceof DisplacedError)
      shipment.displacedFrom = (shipment.displacedFrom ?? new Set<Target>()).add(this.target);
    shipment.abandon(this.readAfter, cause);
  }
}
