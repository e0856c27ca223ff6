import type { IndexSettings } from '../config/indices.ts';

/** Ages in milliseconds. Infinity is never. */
export interface Lifecycle {
  readonly warmAfter: number;
  readonly archiveAfter: number;
  readonly retention: number;
}

/** The default lifecycle, if the project has none of its own or is not given. */
export function lifecycleOf({ indices, projects }: IndexSettings, project?: string): Lifecycle {
  const own = project !== undefined && Object.hasOwn(projects, project) ? projects[project] : undefined;
  const age = (step: keyof Lifecycle): number => {
    const value = own?.[step] ?? indices[step];
    return typeof value === 'number' ? value : Number.POSITIVE_INFINITY;
  };
  return { warmAfter: age('warmAfter'), archiveAfter: age('archiveAfter'), retention: age('retention') };
}

/** For an index that several projects share: a step waits until each of them wants it, or a later one. */
export function jointLifecycle(lifecycles: readonly Lifecycle[]): Lifecycle {
  const latest = (step: keyof Lifecycle, ...later: (keyof Lifecycle)[]): number => {
    if (!lifecycles.some((each) => Number.isFinite(each[step]))) return Number.POSITIVE_INFINITY;
    return lifecycles.reduce((age, each) => Math.max(age, Math.min(each[step], ...later.map((next) => each[next]))), 0);
  };
  return {
    warmAfter: latest('warmAfter', 'archiveAfter', 'retention'),
    archiveAfter: latest('archiveAfter', 'retention'),
    retention: latest('retention'),
  };
}
