import type { IndexContext } from '../context.ts';
import { dayOf, isoDay } from '../days.ts';
import { measureStreams } from './measure.ts';
import type { Plan } from './plan.ts';
import { makeBackfillPlan, makePlan } from './planner.ts';

/** The queue holds two weeks, so a longer gap between plans is no outage. */
const LONGEST_OUTAGE_DAYS = 15;

/** The day's plan. Whoever needs it first writes it, and everyone else reads that one. */
export async function planFor(context: IndexContext, day: number): Promise<Plan> {
  const id = isoDay(day);
  return (await context.plans.get(id))?.value ?? context.plans.createOnce(id, await draftPlan(context, day));
}

async function draftPlan(context: IndexContext, day: number): Promise<Plan> {
  const { config } = context;
  const now = context.now();
  const last = (await context.plans.before(isoDay(day)))?.value;
  const previous = last?.kind === 'planned' && day - last.day <= LONGEST_OUTAGE_DAYS ? last : undefined;
  if (!previous && day < dayOf(now) - 1) return makeBackfillPlan(config, day, now);
  return makePlan({ config, day, now, previous, measured: previous ? await measureStreams(context, previous) : [] });
}
