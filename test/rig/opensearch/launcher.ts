import type { ChildProcess } from 'node:child_process';

export type Settings = Readonly<Record<string, string | number | boolean>>;

export interface NodePlan {
  readonly name: string;
  readonly httpPort: number;
  readonly settings: Settings;
}

export interface ClusterPlan {
  readonly version: string;
  readonly javaOptions: string;
  readonly nodes: readonly NodePlan[];
}

/** A way to run the nodes of one cluster. A node keeps its data from one `launch` to the next. */
export interface Launcher {
  readonly repositoryPath: string;
  launch(node: NodePlan): ChildProcess;
  kill(node: NodePlan, child: ChildProcess): void;
  /** Synchronous, so that it can run as the process exits. */
  remove(): void;
}

export function settingFlags(settings: Settings): string[] {
  return Object.entries(settings).map(([key, value]) => `-E${key}=${value}`);
}
