import { dirname, isAbsolute, join } from 'node:path';
import { globSync, isDynamicPattern } from 'tinyglobby';
import { ConfigError, type ConfigProblem, type KeyPath, suggestKey } from './problems.ts';
import { readYamlFile, type YamlFile } from './yaml-file.ts';

const TEAM_SECTIONS: readonly string[] = ['rules', 'alerts', 'projects'];

export interface MergedConfig {
  readonly input: Record<string, unknown>;
  readonly problems: readonly ConfigProblem[];
  /** Points a problem with the merged config at the file that it came from. */
  locate(problem: ConfigProblem): ConfigProblem;
}

/** Where the value at `at` in the merged config was written. */
interface Origin {
  readonly at: KeyPath;
  readonly file: YamlFile;
  readonly path: KeyPath;
}

/** Reads a config file and the team files under its `include`. Lists are joined in order, the main file first. */
export function readWithTeamFiles(path: string): MergedConfig {
  const main = readYamlFile(path);
  const { include = [], ...input } = main.sections;
  const problems: ConfigProblem[] = [];
  const origins: Origin[] = [];

  function merge(present: unknown, added: unknown, at: KeyPath, file: YamlFile): unknown {
    if (Array.isArray(present) && Array.isArray(added)) {
      for (const index of added.keys())
        origins.push({ at: [...at, present.length + index], file, path: [...at, index] });
      return [...present, ...added];
    }
    // Only a section itself is shared: each project or alert in it has one owner.
    if (at.length === 1 && isSection(present) && isSection(added)) {
      const merged = Object.entries(added).map(([key, value]) => {
        return [key, merge(Object.hasOwn(present, key) ? present[key] : undefined, value, [...at, key], file)];
      });
      return { ...present, ...Object.fromEntries(merged) };
    }
    if (present === undefined) origins.push({ at, file, path: at });
    else {
      const { place } = locate({ path: at, message: '' });
      problems.push({ path: at, place: file.placeOf(at), message: `it clashes with ${place?.file}:${place?.line}` });
    }
    return present ?? added;
  }

  function locate(problem: ConfigProblem): ConfigProblem {
    const origin = origins.findLast(({ at }) => at.every((part, index) => part === problem.path[index]));
    const written = origin ? [...origin.path, ...problem.path.slice(origin.at.length)] : problem.path;
    return { ...problem, path: written, place: (origin?.file ?? main).placeOf(written) };
  }

  for (const name of findTeamFiles(include, path, (problem) => problems.push(locate(problem)))) {
    try {
      const file = readYamlFile(name);
      for (const [key, value] of Object.entries(file.sections)) {
        if (TEAM_SECTIONS.includes(key)) input[key] = merge(input[key], value, [key], file);
        else problems.push({ path: [key], place: file.placeOf([key]), message: suggestKey(key, TEAM_SECTIONS) });
      }
    } catch (error) {
      if (!(error instanceof ConfigError)) throw error;
      problems.push(...error.problems);
    }
  }
  return { input, problems, locate };
}

function findTeamFiles(include: unknown, mainPath: string, report: (problem: ConfigProblem) => void): Set<string> {
  const cwd = dirname(mainPath);
  const files = [include].flat().flatMap((given, index) => {
    const path = ['include', index];
    if (typeof given !== 'string' || given === '') {
      report({ path, given, message: 'use a file name or a glob such as teams/*.yaml' });
      return [];
    }
    const named = isDynamicPattern(given) ? globSync(given, { cwd, expandDirectories: false }).sort() : [given];
    // A mistyped glob would otherwise switch off a team's redaction in silence.
    if (named.length === 0) report({ path, given, message: `no file matches, looking from ${cwd}` });
    return named.map((name) => (isAbsolute(name) ? name : join(cwd, name)));
  });
  return new Set(files.filter((file) => file !== join(mainPath)));
}

function isSection(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
