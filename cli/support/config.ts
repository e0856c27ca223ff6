import { existsSync } from 'node:fs';
import { Option } from 'commander';
import { loadConfigFile } from '../../lambda/config/load.ts';
import { type Config, configSchema } from '../../lambda/config/schema.ts';

export const DEFAULT_CONFIG_FILE = 'logferry.yaml';

export interface ConfigOptions {
  readonly config?: string;
}

export function configOption(): Option {
  return new Option('-c, --config <file>', `the config file (default: ${DEFAULT_CONFIG_FILE}, if there is one)`);
}

/** The config that was named, else the one in this folder, else the defaults. */
export function configFrom(options: ConfigOptions): Config {
  if (options.config === undefined && !existsSync(DEFAULT_CONFIG_FILE)) return configSchema.parse({});
  return loadConfigFile(options.config ?? DEFAULT_CONFIG_FILE).config;
}
