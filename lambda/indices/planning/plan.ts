import type { ProjectConfig } from '../../config/indices.ts';
import type { Source } from '../../records/source.ts';
import { compileSourceNaming, type SourceNames, type SourceNaming } from '../../rules/source-naming.ts';
import { indexName, slug } from '../names.ts';

/** Where one day's events go. It is written once and holds all that placing them needs. A stored format. */
export interface Plan {
  readonly day: number;
  readonly kind: 'planned' | 'backfill';
  readonly writtenAt: number;
  readonly prefix: string;
  /** Ends the name of any index that this plan starts. */
  readonly period: string;
  readonly naming: SourceNaming;
  /** The peak that was announced for the day. Forecasts are without it. */
  readonly factor: number;
  /** The stream of every project that is not listed. */
  readonly defaultStream: string;
  /** A stream that is not listed starts an index of one shard. */
  readonly streams: readonly StreamPlan[];
  readonly projects: readonly ProjectPlan[];
}

export interface StreamPlan {
  readonly stream: string;
  readonly index: string;
  readonly shards: number;
  /** Stored bytes a day. */
  readonly forecast: number;
}

export interface ProjectPlan {
  readonly name: string;
  /** The stream that the project shares, unless it has its own. */
  readonly shares?: string | undefined;
  readonly splitBy?: ProjectConfig['splitBy'] | undefined;
  /** Keeps a small project in one shard. Without it, events spread over all. */
  readonly routing?: string | undefined;
  readonly forecast: number;
}

export interface PlannedIndex {
  readonly name: string;
  readonly kind: Plan['kind'];
  readonly stream: string;
  readonly shards: number;
  /** The project whose own index this is. */
  readonly project: string | undefined;
  /** The listed projects that go there. */
  residents(): string[];
}

/** A plan, made quick to look up. */
export class PlanReader {
  private readonly plan: Plan;
  private readonly namesOf: (source: Source) => SourceNames;
  private readonly projects: ReadonlyMap<string, ProjectPlan>;
  private readonly streams: ReadonlyMap<string, StreamPlan>;

  constructor(plan: Plan) {
    this.plan = plan;
    this.namesOf = compileSourceNaming(plan.naming);
    this.projects = new Map(plan.projects.map((project) => [project.name, project]));
    this.streams = new Map(plan.streams.map((stream) => [stream.stream, stream]));
  }

  /** `dataset` is only asked for a project that is split by it. */
  async place(
    source: Source,
    dataset: () => Promise<string>,
  ): Promise<{ index: PlannedIndex; routing: string | undefined }> {
    const { project: name, environment } = this.namesOf(source);
    const project = this.projects.get(name);
    if (!project || project.shares) {
      return { index: this.indexOf(project?.shares ?? this.plan.defaultStream), routing: project?.routing };
    }
    const parts = [name];
    if (project.splitBy?.includes('environment')) parts.push(environment ?? 'none');
    if (project.splitBy?.includes('dataset')) parts.push((await dataset()) || 'none');
    return { index: this.indexOf(parts.map(slug).join('.'), name), routing: undefined };
  }

  private indexOf(stream: string, project?: string): PlannedIndex {
    const { prefix, period, kind, projects } = this.plan;
    const { index: name = indexName(prefix, stream, period), shards = 1 } = this.streams.get(stream) ?? {};
    const residents = (): string[] =>
      project === undefined ? projects.filter(({ shares }) => shares === stream).map((each) => each.name) : [project];
    return { name, kind, stream, shards, project, residents };
  }
}
