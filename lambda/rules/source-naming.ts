/** The part of the rules that names a source's project and environment. Day plans store it, so it is a stored format. */
import type { Rule } from '../config/rules.ts';
import { defaultProject, type Source } from '../records/source.ts';
import { compileSourceMatcher, partNamesOf, type SourceMatch, testsSource } from './matching/source-matcher.ts';
import { NO_PARTS } from './patterns/selector.ts';
import { Template } from './patterns/template.ts';

/** Plain JSON. */
export interface SourceNaming {
  readonly version: 1;
  readonly rules: readonly NamingRule[];
}

interface NamingRule {
  readonly match: SourceMatch;
  readonly project?: string;
  readonly environment?: string;
}

export interface SourceNames {
  readonly project: string;
  readonly environment: string | undefined;
}

export function extractSourceNaming(config: { readonly rules: readonly Rule[] }): SourceNaming {
  const rules = config.rules.flatMap((rule): NamingRule[] => {
    const { fields: _fields, ...match } = rule.match;
    const names = (['project', 'environment'] as const).filter((setting) => namesSource(rule, setting));
    return names.length > 0 ? [{ match, ...Object.fromEntries(names.map((setting) => [setting, rule[setting]])) }] : [];
  });
  return { version: 1, rules };
}

/** Whether the rule gives this setting, and needs nothing but the source to do so. */
export function namesSource(rule: Rule, setting: keyof SourceNames): boolean {
  const template = rule[setting];
  if (template === undefined || rule.match.fields) return false;
  return new Template(template).names.every((name) => partNamesOf(rule.match).includes(name));
}

/** The last rule that gives a name wins. */
export function compileSourceNaming({ version, rules }: SourceNaming): (source: Source) => SourceNames {
  if (version !== 1) throw new Error(`Stored naming rules have version ${version}: upgrade logferry to read them`);
  const findHits = compileSourceMatcher(rules.map(({ match }) => match));
  const everywhere = rules.flatMap(({ match }, index) => (testsSource(match) ? [] : [{ index, parts: NO_PARTS }]));
  const projects = rules.map(({ project }) => (project === undefined ? undefined : new Template(project)));
  const environments = rules.map(({ environment }) =>
    environment === undefined ? undefined : new Template(environment),
  );

  return (source) => {
    const found = findHits(source);
    const hits = everywhere.length > 0 ? [...everywhere, ...found].sort((a, b) => a.index - b.index) : found;
    let project: string | undefined;
    let environment: string | undefined;
    for (const { index, parts } of hits) {
      project = projects[index]?.fill((name) => parts[name]) ?? project;
      environment = environments[index]?.fill((name) => parts[name]) ?? environment;
    }
    return { project: project ?? defaultProject(source), environment };
  };
}
