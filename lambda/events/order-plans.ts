import type { FieldOrder } from './field-order.ts';

/** What a stage has to do for events with one order of fields, worked out for the first of them. */
export class OrderPlans<Plan extends { readonly order: FieldOrder }> {
  private readonly byId: (Plan | null)[] = [null];
  private readonly planFor: (order: FieldOrder) => Plan;

  constructor(planFor: (order: FieldOrder) => Plan) {
    this.planFor = planFor;
  }

  of(order: FieldOrder): Plan {
    const plan = order.id < this.byId.length ? (this.byId[order.id] as Plan | null) : null;
    return plan !== null && plan.order === order ? plan : this.remember(order);
  }

  private remember(order: FieldOrder): Plan {
    const plan = this.planFor(order);
    while (this.byId.length <= order.id) this.byId.push(null);
    this.byId[order.id] = plan;
    return plan;
  }
}
