import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, type Stack, Validations } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { AwsSolutionsChecks } from 'cdk-nag';
import { afterAll, expect } from 'vitest';
import cdkJson from '../../cdk.json' with { type: 'json' };
import { type ConfigInput, defineStacks } from '../../lib/index.ts';

// biome-ignore lint/suspicious/noExplicitAny: a template is free-form JSON
export type Json = any;

export const CENTRAL = { account: '111111111111', region: 'eu-west-1' };
export const EXISTING = { endpoint: 'https://es.example.com', auth: { type: 'apiKey', secret: 'logs/key' } } as const;

const scratch = mkdtempSync(join(tmpdir(), 'logferry-synth-'));
afterAll(() => rmSync(scratch, { recursive: true }));

export function newApp(context: object = cdkJson.context) {
  return new App({ outdir: mkdtempSync(join(scratch, 'out-')), context: { ...context } });
}

/** Synthesizes as `cdk synth --strict` does, with cdk-nag: any finding or warning fails. */
export function synthesizeStrictly(app: App) {
  Validations.of(app).addPlugins(new AwsSolutionsChecks(app));
  const { stacks, directory } = app.synth();
  expect(stacks.flatMap(({ messages }) => messages.filter(({ level }) => level !== 'info'))).toEqual([]);
  const report = JSON.parse(readFileSync(join(directory, 'validation-report.json'), 'utf8'));
  expect(report.pluginReports.flatMap(({ violations }: Json) => violations)).toEqual([]);
}

export function synthesize(input: ConfigInput, app = newApp()) {
  const { pipeline, sources } = defineStacks(app, input);
  synthesizeStrictly(app);
  return { pipeline: new Synthesized(pipeline), sources: sources.map((stack) => new Synthesized(stack)) };
}

/** Questions to a template, in which references read as `<LogicalId.Attribute>`. */
export class Synthesized {
  readonly stack: Stack;
  readonly template: Json;
  readonly resources: Json[];
  readonly #directory: string;

  constructor(stack: Stack) {
    const assembly = (stack.node.root as App).synth();
    this.stack = stack;
    this.#directory = assembly.directory;
    // `fromStack` also fails on a cycle of dependencies.
    this.template = JSON.parse(JSON.stringify(Template.fromStack(stack)), flatten);
    this.resources = Object.entries<Json>(this.template.Resources).map(([id, resource]) => ({ id, ...resource }));
  }

  all(type: string): Json[] {
    return this.resources.filter(({ Type }) => Type === type);
  }

  /** The one resource of a type whose logical id holds `part`. */
  one(type: string, part = ''): Json {
    const found = this.all(type).filter(({ id }) => id.includes(part));
    expect(found.map(({ id }) => id)).toHaveLength(1);
    return found[0];
  }

  function(name: string): Json {
    return this.one('AWS::Lambda::Function', name).Properties;
  }

  /** The statements of a function's role that allow an action. */
  allowed(name: string, action: string): Json[] {
    const role = `<${this.one('AWS::IAM::Role', `${name}Role`).id}>`;
    return [...this.all('AWS::IAM::Policy'), ...this.all('AWS::IAM::ManagedPolicy')]
      .filter(({ Properties }) => Properties.Roles.includes(role))
      .flatMap(({ Properties }) => Properties.PolicyDocument.Statement)
      .filter(({ Effect, Action }) => Effect === 'Allow' && [Action].flat().includes(action));
  }

  resourcesFor(name: string, action: string): string[] {
    return this.allowed(name, action).flatMap(({ Resource }) => Resource);
  }

  /** The statements of all resource policies that allow something. */
  admissions(): Json[] {
    return this.resources
      .filter(({ Type }) => !Type.startsWith('AWS::IAM::'))
      .flatMap(({ id, Properties = {} }) =>
        ((Properties.PolicyDocument ?? Properties.KeyPolicy ?? Properties.AccessPolicies)?.Statement ?? []).map(
          (statement: Json) => ({ on: id, ...statement }),
        ),
      )
      .filter(({ Effect }) => Effect === 'Allow');
  }

  /** Whether one resource is made only after another, directly or not. */
  waitsFor(resource: Json, other: Json, seen = new Set<string>()): boolean {
    seen.add(resource.id);
    const text = JSON.stringify([resource.Properties, resource.DependsOn]);
    const before = this.resources.filter(({ id }) => !seen.has(id) && new RegExp(`[<"]${id}[>".]`).test(text));
    return before.some((next) => next.id === other.id || this.waitsFor(next, other, seen));
  }

  /** The path of the config file in a function's layer. */
  configFileOf(name: string): string {
    const layer = this.template.Resources[this.function(name).Layers[0].slice(1, -1)];
    return join(this.#directory, `asset.${layer.Properties.Content.S3Key.replace('.zip', '')}`, 'config.json');
  }
}

function flatten(_: string, value: Json) {
  if (value?.Ref) return value.Ref === 'AWS::Partition' ? 'aws' : `<${value.Ref}>`;
  if (value?.['Fn::GetAtt']) return `<${value['Fn::GetAtt'].join('.')}>`;
  if (value?.['Fn::Select']) return '<part>';
  return value?.['Fn::Join'] ? value['Fn::Join'][1].join(value['Fn::Join'][0]) : value;
}
