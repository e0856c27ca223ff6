import { adviceFor, ConfigError, type ConfigProblem, problemsOf } from './problems.ts';
import { type Config, type ConfigInput, configSchema } from './schema.ts';
import { readWithTeamFiles } from './team-files.ts';
import { topologyProblems } from './topology.ts';

export { ConfigError };

export interface LoadedConfig {
  /** As written, with the team files merged in. */
  readonly input: ConfigInput;
  readonly config: Config;
}

/** Throws a `ConfigError` that lists every error with its file and line. */
export function loadConfigFile(path: string): LoadedConfig {
  const { input, problems, locate } = readWithTeamFiles(path);
  const checked = validate(input);
  const all = [...problems, ...checked.problems.map(locate)];
  if (checked.config && all.length === 0) return { input: input as ConfigInput, config: checked.config };
  throw new ConfigError(all.sort(byPlace));
}

/** Throws a `ConfigError` that lists every error. */
export function parseConfig(input: unknown): Config {
  const { config, problems } = validate(input);
  if (config && problems.length === 0) return config;
  throw new ConfigError(problems);
}

function validate(input: unknown): { config: Config | undefined; problems: ConfigProblem[] } {
  const { data, error } = configSchema.safeParse(input, { error: adviceFor });
  return { config: data, problems: data ? topologyProblems(data) : problemsOf(error.issues, input) };
}

function byPlace({ place: first }: ConfigProblem, { place: second }: ConfigProblem): number {
  if (first?.file === second?.file) return (first?.line ?? 0) - (second?.line ?? 0);
  return (first?.file ?? '') < (second?.file ?? '') ? -1 : 1;
}
