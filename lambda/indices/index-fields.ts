import pLimit from 'p-limit';
import { DeclaredFields, type FieldRequest } from '../documents/declared-fields.ts';
import { admit, fieldsByProject, type Ledger, ledgerFields, mayDeclare, type Wish } from './field-budget.ts';

/** Where one index's ledger and mapping are kept. */
export interface FieldKeeper {
  /** Changes the ledger atomically, and returns it as it then stands. */
  updateLedger(change: (ledger: Ledger) => Ledger): Promise<Ledger>;
  map(fields: readonly FieldRequest[]): Promise<void>;
}

/** One process's view of an index's fields. The ledger settles who gets what, so mapping updates never conflict. */
export class IndexFields {
  readonly fields: DeclaredFields = new DeclaredFields();
  private readonly keeper: FieldKeeper;
  private readonly inTurn = pLimit(1);
  private readonly waiting: Wish[] = [];
  private nextUpdate: Promise<void> | undefined;
  private ledger: Ledger;
  private held = new Map<string, number>();

  /** Every field of `ledger` must be mapped already. */
  constructor(keeper: FieldKeeper, ledger: Ledger) {
    this.keeper = keeper;
    this.ledger = ledger;
    this.adopt(ledger);
  }

  hasRoom(project: string): boolean {
    return mayDeclare(this.ledger, this.ledger.entries.length, this.held.get(project) ?? 0);
  }

  /** Calls that come while one is under way share the next update: each one costs the cluster a new state. */
  declare(project: string, requests: readonly FieldRequest[]): Promise<void> {
    this.waiting.push({ project, requests });
    this.nextUpdate ??= this.inTurn(async () => {
      const wishes = this.waiting.splice(0).filter((wish) => wish.requests.some(({ path }) => !this.fields.find(path)));
      this.nextUpdate = undefined;
      if (wishes.length > 0) await this.apply((ledger) => admit(ledger, wishes));
    });
    return this.nextUpdate;
  }

  /** Learns of the fields that others have declared, which a project with no room would never ask about. */
  catchUp(): Promise<void> {
    return this.inTurn(() => this.apply((ledger) => ledger));
  }

  private async apply(change: (ledger: Ledger) => Ledger): Promise<void> {
    const ledger = await this.keeper.updateLedger(change);
    // Others' new entries are mapped too: whoever wrote them may have died before doing so.
    const unmapped = ledgerFields(ledger).filter(({ path }) => !this.fields.find(path));
    if (unmapped.length > 0) await this.keeper.map(unmapped);
    this.adopt(ledger);
  }

  private adopt(ledger: Ledger): void {
    this.ledger = ledger;
    this.held = fieldsByProject(ledger);
    for (const [path, type] of ledger.entries) this.fields.add(path, type);
  }
}
