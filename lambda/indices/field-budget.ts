import { DeclaredFields, type DeclaredType, type FieldRequest } from '../documents/declared-fields.ts';

/** The share of the budget that is kept for each project's first fields. */
const RESERVED_SHARE = 0.4;
/** How many projects' first fields the reserve holds. */
const RESERVED_PLACES = 40;

/** The fields declared in one index, parents first, each with the project that it is charged to. A stored format. */
export interface Ledger {
  readonly budget: number;
  /** Whether the index is for many projects, so that none may take the whole budget. */
  readonly shared: boolean;
  readonly entries: readonly (readonly [path: string, type: DeclaredType, project: string])[];
}

export interface Wish {
  readonly project: string;
  readonly requests: readonly FieldRequest[];
}

/**
 * Beyond its first few fields, a project may hold half as many as are still free outside the reserve. So each noisy
 * project gets less than the one before, and together they never reach the reserve. Once false, it stays false.
 */
export function mayDeclare({ budget, shared }: Ledger, total: number, held: number): boolean {
  const free = budget - total;
  if (free <= 0 || !shared) return free > 0;
  const reserve = budget * RESERVED_SHARE;
  return held < reserve / RESERVED_PLACES || held < (free - reserve) / 2;
}

export function fieldsByProject({ entries }: Ledger): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [, , project] of entries) counts.set(project, (counts.get(project) ?? 0) + 1);
  return counts;
}

export function ledgerFields({ entries }: Ledger): FieldRequest[] {
  return entries.map(([path, type]) => ({ path, type }));
}

/** The ledger with as many of the fields, and the objects above them, as each project may have. The same one if none. */
export function admit(ledger: Ledger, wishes: readonly Wish[]): Ledger {
  const fields = new DeclaredFields();
  for (const [path, type] of ledger.entries) fields.add(path, type);
  const entries = [...ledger.entries];
  const holdings = fieldsByProject(ledger);

  const admitOne = (project: string, request: FieldRequest): void => {
    const names = request.path.split('.');
    for (let depth = 1; depth <= names.length; depth++) {
      const path = names.slice(0, depth).join('.');
      const known = fields.find(path);
      if (known?.type === 'object') continue;
      const held = holdings.get(project) ?? 0;
      if (known || !mayDeclare(ledger, entries.length, held)) return;
      const type = depth === names.length ? request.type : 'object';
      fields.add(path, type);
      entries.push([path, type, project]);
      holdings.set(project, held + 1);
    }
  };
  for (const { project, requests } of wishes) for (const request of requests) admitOne(project, request);
  return entries.length === ledger.entries.length ? ledger : { ...ledger, entries };
}
