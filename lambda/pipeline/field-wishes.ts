import type { FieldRequest } from '../documents/declared-fields.ts';
import type { Target } from '../indices/placement.ts';

/** More than any budget allows, so asking for further ones would only cost memory. */
const MOST_WISHES = 5000;

/** The fields that a run of events would like to have, gathered so that they are declared in one go. */
export class FieldWishes {
  private readonly byTarget = new Map<Target, Map<string, Map<string, FieldRequest>>>();

  get isEmpty(): boolean {
    return this.byTarget.size === 0;
  }

  add(target: Target, project: string, requests: readonly FieldRequest[]): void {
    const byPath = this.byTarget.getOrInsert(target, new Map()).getOrInsert(project, new Map());
    for (const request of requests) {
      if (byPath.size < MOST_WISHES && !byPath.has(request.path)) byPath.set(request.path, request);
    }
  }

  async declare(): Promise<void> {
    for (const [target, byProject] of this.byTarget) {
      for (const [project, byPath] of byProject) {
        if (byPath.size > 0 && target.hasRoom(project)) await target.declare(project, [...byPath.values()]);
      }
    }
  }
}
