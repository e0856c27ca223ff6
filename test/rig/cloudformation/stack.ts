import { createHash, randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { regionalArn } from '../arn.ts';
import type { Cloud } from '../cloud.ts';
import { REGION } from '../environment.ts';
import { listOf } from '../iam/conditions.ts';
import type { ResourceDefinition, SynthesizedStack, Template } from './assembly.ts';
import { referencesIn, resolve, type Scope } from './intrinsics.ts';
import type { Physical } from './model.ts';
import { modelOf } from './models.ts';

export interface Resource extends Physical {
  readonly definition: ResourceDefinition;
  readonly properties: Record<string, unknown>;
}

/** A deployed stack. A failed change is not rolled back. */
export class Stack implements Scope {
  readonly id: string;
  readonly name: string;
  readonly account: string;
  readonly resources = new Map<string, Resource>();
  outputs: Record<string, string> = {};
  readonly #cloud: Cloud;
  #template: Template = { Resources: {} };

  constructor(cloud: Cloud, { name, account }: SynthesizedStack) {
    this.#cloud = cloud;
    this.id = regionalArn('cloudformation', account, `stack/${name}/${randomUUID()}`);
    this.name = name;
    this.account = account;
  }

  /** Creates and updates in the order of dependencies, then deletes what was left out or replaced. */
  async deploy({ template, assets }: Pick<SynthesizedStack, 'template' | 'assets'>): Promise<void> {
    for (const { Type } of Object.values(template.Resources)) modelOf(Type);
    this.#template = template;
    const before = new Map(this.resources);
    const wanted = inDependencyOrder(template).filter(([, { Condition }]) => !Condition || this.condition(Condition));
    this.resources.clear();
    for (const [logicalId, definition] of wanted) {
      await this.#naming(logicalId, async () => {
        this.resources.set(logicalId, await this.#apply(logicalId, definition, before.get(logicalId), assets));
      });
    }
    for (const [logicalId, { ref, definition, remove }] of [...before].reverse()) {
      if (this.resources.get(logicalId)?.ref === ref || definition.DeletionPolicy?.startsWith('Retain')) continue;
      await this.#naming(logicalId, async () => remove?.());
    }
    const outputs = Object.entries(template.Outputs ?? {}).map(([key, { Value }]) => [key, resolve(Value, this)]);
    this.outputs = Object.fromEntries(outputs);
  }

  destroy(): Promise<void> {
    return this.deploy({ template: { Resources: {} }, assets: new Map() });
  }

  output(key: string): string {
    const value = this.outputs[key];
    if (value === undefined) throw new Error(`The stack ${this.name} has no output ${key}`);
    return value;
  }

  lookUp(name: string, attribute?: string): unknown {
    if (name === 'AWS::NoValue') return undefined;
    const pseudo: Record<string, string> = {
      'AWS::AccountId': this.account,
      'AWS::Partition': 'aws',
      'AWS::Region': REGION,
      'AWS::StackId': this.id,
      'AWS::StackName': this.name,
      'AWS::URLSuffix': 'amazonaws.com',
    };
    const resource = this.resources.get(name);
    const value = attribute
      ? resource?.attributes?.[attribute]
      : (resource?.ref ?? pseudo[name] ?? this.#template.Parameters?.[name]?.Default);
    if (value === undefined) throw new Error(`${name} has no ${attribute ?? 'value'}`);
    return value;
  }

  condition(name: string): boolean {
    return resolve(this.#template.Conditions?.[name], this) === true;
  }

  async #apply(
    logicalId: string,
    definition: ResourceDefinition,
    previous: Resource | undefined,
    assets: SynthesizedStack['assets'],
  ): Promise<Resource> {
    const properties = resolve(definition.Properties ?? {}, this) as Resource['properties'];
    if (previous && isDeepStrictEqual(previous.properties, properties)) return { ...previous, definition };
    const suffix = createHash('sha256')
      .update(this.id + logicalId)
      .digest('hex')
      .slice(0, 8);
    const physical = await modelOf(definition.Type)(properties as never, {
      cloud: this.#cloud,
      account: this.account,
      stackId: this.id,
      logicalId,
      type: definition.Type,
      name: `${this.name.slice(0, 20)}-${logicalId.slice(0, 32)}-${suffix}`,
      previous,
      asset: (key) => assets.get(key) ?? `no asset ${key}`,
    });
    return { ...physical, definition, properties };
  }

  async #naming(logicalId: string, change: () => Promise<unknown>): Promise<void> {
    await change().catch((cause: Error) => {
      throw new Error([`${this.name}/${logicalId}: ${cause.message}`, ...this.#cloud.problems].join('\n'), { cause });
    });
  }
}

function inDependencyOrder({ Resources }: Template): [string, ResourceDefinition][] {
  const ordered = new Map<string, ResourceDefinition>();
  const visit = (logicalId: string, path: string[]): void => {
    const definition = Resources[logicalId];
    if (!definition || ordered.has(logicalId)) return;
    if (path.includes(logicalId)) throw new Error(`Circular dependency between ${path.join(', ')}`);
    for (const other of [...listOf(definition.DependsOn), ...referencesIn(definition.Properties)])
      visit(other, [...path, logicalId]);
    ordered.set(logicalId, definition);
  };
  // Custom resources go as early as they may, which brings a missing dependency to light.
  const custom = Object.keys(Resources).filter((logicalId) => Resources[logicalId]?.Type.startsWith('Custom::'));
  for (const logicalId of [...custom, ...Object.keys(Resources)]) visit(logicalId, []);
  return [...ordered];
}
