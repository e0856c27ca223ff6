import type { Cloud } from '../cloud.ts';

/** A resource as it has been deployed. */
export interface Physical {
  readonly ref: string;
  readonly attributes?: Readonly<Record<string, unknown>>;
  readonly remove?: () => unknown;
}

export interface Placement {
  readonly cloud: Cloud;
  readonly account: string;
  readonly stackId: string;
  readonly logicalId: string;
  readonly type: string;
  /** For a resource that is given no name. It is unique, and the same in every update. */
  readonly name: string;
  /** In an update, what stood before. */
  readonly previous: { readonly ref: string; readonly properties: object } | undefined;
  /** The local path of an asset. */
  asset(key: string): string;
}

/** Creates a resource, or updates it. Each model declares the properties that it reads. */
export type Model = (properties: never, placement: Placement) => Physical | Promise<Physical>;
export type Models = Readonly<Record<string, Model>>;

/** For properties that change what a resource does: to ignore one would let a wrong template pass. */
export function refuseProperties(properties: object, names: readonly string[]): void {
  const given = names.filter((name) => name in properties);
  if (given.length > 0) throw new Error(`The rig does not model the property ${given.join(', ')}`);
}
