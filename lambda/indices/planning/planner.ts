import type { Config } from '../../config/schema.ts';
import { DAY_MS } from '../../json/calendar.ts';
import { extractSourceNaming } from '../../rules/source-naming.ts';
import { dayOf, isoDay } from '../days.ts';
import { type Lifecycle, lifecycleOf } from '../lifecycle.ts';
import { indexName, slug } from '../names.ts';
import { type Forecast, forecastVolumes } from './forecast.ts';
import type { Measurement } from './measure.ts';
import { type Load, pack } from './packing.ts';
import type { Plan, ProjectPlan, StreamPlan } from './plan.ts';
import { MOST_SHARDS } from './routing-keys.ts';
import { assignProjects, longestSpanDays, sharedStream } from './streams.ts';

export interface PlanInputs {
  readonly config: Config;
  readonly day: number;
  readonly now: number;
  /** The last plan before this day, unless that is long ago. */
  readonly previous: Plan | undefined;
  readonly measured: readonly Measurement[];
}

/** A stream's usual day. */
interface Demand {
  readonly lifecycle: Lifecycle;
  readonly spread: number;
  readonly projects: ProjectPlan[];
}

/** An index is kept for one more day if that leaves its largest shard within this much of the target. */
const OVERFILL = 1.1;

/** Sizes each stream's index by its forecast, or keeps the one that it has while that has room. */
export function makePlan(inputs: PlanInputs): Plan {
  const { config, day, previous, measured } = inputs;
  const frame = planFrame(config, day, inputs.now, 'planned', 'yyyy.mm.dd');
  const forecast = forecastVolumes(day, previous, measured);
  const projects = assignProjects(config, forecast.projects, frame.factor, previous);
  const chosen = [...demands(inputs, projects, forecast)].map(([stream, demand]) =>
    chooseIndex(inputs, frame, stream, demand),
  );
  const routing = new Map(chosen.flatMap((choice) => [...choice.routing]));
  return {
    ...frame,
    streams: chosen.map((choice) => choice.plan),
    projects: projects.map((project) => ({ ...project, routing: routing.get(project.name) })),
  };
}

/** For a day from before shipping began. Nothing is known of its volume, so such days share a month's or year's index. */
export function makeBackfillPlan(config: Config, day: number, now: number): Plan {
  const frame = planFrame(config, day, now, 'backfill', dayOf(now) - day > 365 ? 'yyyy' : 'yyyy.mm');
  return { ...frame, streams: [], projects: assignProjects(config, new Map(), 1, undefined) };
}

type Frame = Omit<Plan, 'streams' | 'projects'>;

function planFrame(config: Config, day: number, now: number, kind: Plan['kind'], periodForm: string): Frame {
  const date = isoDay(day);
  const peaks = config.indices.peaks.filter(({ from, to = from }) => from <= date && date <= to);
  return {
    day,
    kind,
    writtenAt: now,
    prefix: config.indices.prefix,
    period: date.slice(0, periodForm.length).replaceAll('-', '.'),
    naming: extractSourceNaming(config),
    factor: Math.max(1, ...peaks.map(({ factor }) => factor)),
    defaultStream: sharedStream(lifecycleOf(config)),
  };
}

function demands(
  { config, previous, measured }: PlanInputs,
  projects: readonly ProjectPlan[],
  forecast: Forecast,
): Map<string, Demand> {
  const streams = new Map<string, Demand>();
  const demandOf = (stream: string, project?: string, spread = forecast.streams.get(stream) ?? 0): Demand =>
    streams.getOrInsertComputed(stream, () => ({ lifecycle: lifecycleOf(config, project), spread, projects: [] }));
  demandOf(sharedStream(lifecycleOf(config)), undefined, previous ? undefined : config.indices.firstDayVolume);
  for (const project of projects) {
    const { name, shares, splitBy } = project;
    if (shares) {
      const demand = demandOf(shares, name);
      // Until a project has been seen it could be of any size, and spreading it is safer.
      if (project.forecast > 0) demand.projects.push(project);
    } else if (!splitBy) demandOf(slug(name), name, project.forecast);
    else for (const { record } of measured) if (record.project === name) demandOf(record.stream, name);
  }
  return streams;
}

function chooseIndex(
  { config, day, now, previous, measured }: PlanInputs,
  frame: Frame,
  stream: string,
  demand: Demand,
): { plan: StreamPlan; routing: ReadonlyMap<string, string> } {
  const { shardSize } = config.indices;
  const forecast = Math.round(demand.projects.reduce((sum, project) => sum + project.forecast, demand.spread));
  const loadOf = (days: number): Load => ({
    spread: demand.spread * days,
    projects: demand.projects.map(({ name, forecast: bytes }) => ({ name, bytes: bytes * days })),
  });

  const current = measured.find(({ record }) => record.stream === stream);
  const isSuperseded = previous?.streams.some((each) => each.stream === stream && each.index !== current?.record.name);
  if (current?.writable && !isSuperseded && day - current.record.firstDay < longestSpanDays(config, demand.lifecycle)) {
    const restOfPreviousDay = Math.min(1, Math.max(0, day - now / DAY_MS)) * (previous?.factor ?? 1);
    const kept = previous?.projects.flatMap(({ name, shares, routing }) =>
      shares === stream && routing ? [[name, routing] as const] : [],
    );
    const { routing, largestShard } = pack(current.shardBytes, loadOf(restOfPreviousDay + frame.factor), new Map(kept));
    if (largestShard <= shardSize * OVERFILL) {
      return { plan: { stream, index: current.record.name, shards: current.shardBytes.length, forecast }, routing };
    }
  }

  const shards = Math.min(MOST_SHARDS, Math.max(1, Math.ceil((forecast * frame.factor) / shardSize)));
  const { routing } = pack(new Array<number>(shards).fill(0), loadOf(frame.factor));
  return { plan: { stream, index: indexName(frame.prefix, stream, frame.period), shards, forecast }, routing };
}
