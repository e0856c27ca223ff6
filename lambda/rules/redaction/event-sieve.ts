import type { LogEvent } from '../../events/event.ts';
import type { Field } from '../../events/field.ts';
import type { FieldOrder } from '../../events/field-order.ts';
import { POSTGRESQL_SEVERITY } from '../../events/formats/postgresql.ts';
import { OrderPlans } from '../../events/order-plans.ts';
import { type Key, keyOf, memoizeByKey } from '../../json/key.ts';
import { JsonNode } from '../../json/node.ts';
import { COMMAND_LINE, HEADER_LIST, PAIR_NAME } from './event-redaction.ts';
import type { NameSieve } from './name-sieve.ts';
import type { Policy } from './policy.ts';
import { contentOf, isSecretField } from './secret-fields.ts';
import { isSecretMember } from './secret-values.ts';
import { sqlPasswordsIn } from './sql-passwords.ts';

/** What a name asks for: nothing more, a look at the text, a look at a value that may be a secret's name, or all. */
const CLEAR = 0;
const READ_TEXT = 1;
const READ_NAME = 2;
const SUSPECT = 3;
/** Asked by a field that only PostgreSQL's events have, so that no other event pays for the search. */
const READ_SQL = 4;
/** Asked by a name such as `auth`, which leaves it to the value. */
const READ_VALUE = 5;

/** What the fields of one order ask for. */
interface Plan {
  readonly order: FieldOrder;
  readonly isSuspect: boolean;
  readonly hasSql: boolean;
  /** The indexes of the values to read. */
  readonly texts: readonly number[];
}

/** Clears the events in which a policy of names would find nothing, which is nearly all, without decoding them. */
export class EventSieve {
  private readonly policy: Policy;
  private readonly text: NameSieve;
  private readonly plans = new OrderPlans((order) => this.planFor(order));
  private readonly byKey: (key: Key) => number;
  private readonly mayHide: (key: Key) => boolean;

  constructor(policy: Policy) {
    this.policy = policy;
    this.text = policy.sieve;
    this.mayHide = memoizeByKey(policy.mayHide);
    this.byKey = memoizeByKey((name) => {
      if (policy.mayHide(name) || this.text.suspectsText(name)) return SUSPECT;
      if (policy.judge(keyOf(name)) === 'doubtful') return READ_VALUE;
      return [PAIR_NAME, HEADER_LIST, COMMAND_LINE].some((form) => form.test(name)) ? READ_NAME : READ_TEXT;
    });
  }

  suspects(event: LogEvent): boolean {
    const { order, values, data, app, misfits } = event;
    const plan = this.plans.of(order);
    if (plan.isSuspect || (plan.hasSql && sqlPasswordsIn(event).length > 0)) return true;
    for (const at of plan.texts) {
      const value = values[at];
      if (value instanceof JsonNode ? this.text.suspectsString(value) : this.text.suspectsText(String(value)))
        return true;
    }
    if ((data !== undefined && this.suspectsTree(data)) || (app !== undefined && this.suspectsTree(app))) return true;
    if (misfits === undefined) return false;
    for (const { path, value } of misfits) {
      if (this.mayHide(keyOf(path)) || this.text.suspectsText(String(value))) return true;
    }
    return false;
  }

  private planFor(order: FieldOrder): Plan {
    const asks = order.fields.map((field) => this.judgeField(field));
    const texts = [...asks.keys()].filter((at) => asks[at] !== CLEAR);
    return { order, isSuspect: asks.includes(SUSPECT), hasSql: asks.includes(READ_SQL), texts };
  }

  private suspectsTree(parent: JsonNode): boolean {
    for (let node = parent.first; node !== undefined; node = node.next) {
      const asks = this.byKey(node.key);
      if (
        asks !== READ_TEXT &&
        (asks === SUSPECT || (asks === READ_VALUE ? isSecretMember('doubtful', node) : this.namesSecret(node)))
      ) {
        return true;
      }
      if (node.first !== undefined) {
        if (this.suspectsTree(node)) return true;
      } else if (node.kind === 'string' && this.text.suspectsString(node)) return true;
    }
    return false;
  }

  private namesSecret(node: JsonNode): boolean {
    if (node.kind === 'string')
      return node.slab !== undefined
        ? this.text.endsInName(node.slab.bytes, node.start, node.end)
        : this.mayHide(keyOf(node.toText()));
    if (node.kind !== 'array') return false;
    for (let item = node.first; item !== undefined; item = item.next) if (this.namesSecret(item)) return true;
    return false;
  }

  private judgeField(field: Field): number {
    if (isSecretField(field, this.policy)) return SUSPECT;
    if (field === POSTGRESQL_SEVERITY) return READ_SQL;
    return contentOf(field) === 'free text' ? READ_TEXT : CLEAR;
  }
}
