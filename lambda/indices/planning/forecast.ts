import type { Measurement } from './measure.ts';
import type { Plan } from './plan.ts';

/** Stored bytes a day. */
export interface Forecast {
  readonly projects: ReadonlyMap<string, number>;
  /** For a project's own stream, all of it. For a shared one, what cannot be put down to a project that is sent there. */
  readonly streams: ReadonlyMap<string, number>;
}

/** A forecast rises at once and falls by this much a day, so that a quiet weekend does not undersize Monday. */
const DAILY_DECAY = 0.85;

export function forecastVolumes(day: number, previous: Plan | undefined, measured: readonly Measurement[]): Forecast {
  const projects = new Map<string, number>();
  const streams = new Map<string, number>();
  if (!previous) return { projects, streams };
  const add = (volumes: Map<string, number>, name: string, bytes: number): void => {
    volumes.set(name, (volumes.get(name) ?? 0) + bytes / previous.factor);
  };

  const sharedStreams = new Map(previous.projects.map(({ name, shares }) => [name, shares]));
  for (const { record, rates } of measured) {
    for (const { project, recent, average } of rates) {
      // The average catches events whose lines claim another day.
      const bytes = Math.max(recent, average);
      const sentTo = sharedStreams.has(project) ? sharedStreams.get(project) : previous.defaultStream;
      if (record.project !== undefined) {
        add(projects, record.project, bytes);
        add(streams, record.stream, bytes);
      } else if (sentTo === record.stream) add(projects, project, bytes);
      else add(streams, record.stream, recent);
    }
  }

  const decay = DAILY_DECAY ** (day - previous.day);
  const holdUp = (volumes: Map<string, number>, name: string, before: number): void => {
    const bytes = Math.max(volumes.get(name) ?? 0, Math.floor(before * decay));
    if (bytes > 0) volumes.set(name, bytes);
  };
  for (const { name, forecast } of previous.projects) holdUp(projects, name, forecast);
  const ownStreams = new Set(measured.flatMap(({ record }) => (record.project === undefined ? [] : [record.stream])));
  for (const { stream, forecast } of previous.streams) if (ownStreams.has(stream)) holdUp(streams, stream, forecast);
  return { projects, streams };
}
