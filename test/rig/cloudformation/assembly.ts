import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_ACCOUNT } from '../arn.ts';
import { REGION } from '../environment.ts';

export interface ResourceDefinition {
  readonly Type: string;
  readonly Properties?: object;
  readonly DependsOn?: string | readonly string[];
  readonly Condition?: string;
  readonly DeletionPolicy?: string;
}

export interface Template {
  readonly Parameters?: Readonly<Record<string, { readonly Default?: string }>>;
  readonly Conditions?: Readonly<Record<string, unknown>>;
  readonly Resources: Readonly<Record<string, ResourceDefinition>>;
  readonly Outputs?: Readonly<Record<string, { readonly Value: unknown }>>;
}

export interface SynthesizedStack {
  readonly name: string;
  readonly account: string;
  readonly template: Template;
  /** Local paths by the key that they would be uploaded under. */
  readonly assets: ReadonlyMap<string, string>;
}

interface Artifact {
  readonly type: string;
  readonly environment: string;
  readonly properties: { readonly templateFile: string; readonly stackName?: string };
}

interface FileAsset {
  readonly source: { readonly path: string };
  readonly destinations: Record<string, { readonly objectKey: string }>;
}

/** The stacks in a `cdk.out` folder, in the order of their definition. */
export function readAssembly(folder: string): SynthesizedStack[] {
  const read = <Content>(file: string): Content => JSON.parse(readFileSync(join(folder, file), 'utf8'));
  const { artifacts } = read<{ artifacts: Record<string, Artifact> }>('manifest.json');
  return Object.entries(artifacts)
    .filter(([, { type }]) => type === 'aws:cloudformation:stack')
    .map(([id, { environment, properties }]) => {
      const [account = '', region] = environment.replace('aws://', '').split('/');
      if (region !== REGION && region !== 'unknown-region')
        throw new Error(`The rig models only ${REGION}, not ${region}`);
      const { files } = read<{ files: Record<string, FileAsset> }>(`${id}.assets.json`);
      const assets = Object.values(files).flatMap(({ source, destinations }) =>
        Object.values(destinations).map(({ objectKey }) => [objectKey, join(folder, source.path)] as const),
      );
      return {
        name: properties.stackName ?? id,
        account: account === 'unknown-account' ? DEFAULT_ACCOUNT : account,
        template: read<Template>(properties.templateFile),
        assets: new Map(assets),
      };
    });
}
