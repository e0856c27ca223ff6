import { type Command, Option } from 'commander';
import type { Refusal } from '../../lambda/bulk/batch.ts';
import type { Job, ObjectInput } from '../../lambda/pipeline/job.ts';
import { originInKey, type Source } from '../../lambda/records/source.ts';
import { type ConfigOptions, configOption } from './config.ts';
import { type LocalFile, openLocalFile, STDIN } from './local-file.ts';

export interface FileOptions extends ConfigOptions {
  readonly logGroup?: string;
  readonly key?: string;
}

/** What a file's ids are made from. */
export interface FileIdentity {
  readonly identity: string;
  readonly sourceTime: number;
  readonly finishedLines?: ObjectInput['finishedLines'];
}

export type Identify = (file: LocalFile) => Promise<FileIdentity>;

export function addFileArguments(command: Command): Command {
  return command
    .argument('<files...>', 'log files or saved CloudWatch payloads; - is stdin')
    .addOption(configOption())
    .option('--log-group <name>', 'read the files as if they came from this log group')
    .addOption(new Option('--key <key>', 'or from this S3 key, or s3://bucket/key').conflicts('logGroup'));
}

export class FileJob implements Job {
  readonly large = false;
  readonly name: string;
  /** The first document that the cluster refused. */
  refusal: Refusal | undefined;
  private readonly path: string;
  private readonly options: FileOptions;
  private readonly identify: Identify;
  private input: ObjectInput | undefined;

  constructor(path: string, options: FileOptions, identify: Identify) {
    this.path = path;
    this.name = path === STDIN ? 'stdin' : path;
    this.options = options;
    this.identify = identify;
  }

  async open(): Promise<ObjectInput> {
    if (!this.input) {
      const bytes = await openLocalFile(this.path);
      const { identity, sourceTime, finishedLines } = await this.identify(bytes);
      this.input = { source: { identity, ...this.origin(bytes) }, sourceTime, finishedLines, bytes };
    }
    return this.input;
  }

  /** The file itself is where they are kept. */
  async setAside(refusals: readonly Refusal[]): Promise<void> {
    this.refusal ??= refusals[0];
  }

  private origin(file: LocalFile): Omit<Source, 'identity'> {
    const { logGroup, key: address } = this.options;
    if (logGroup !== undefined) return { logGroup };
    if (address === undefined) return { file: file.realPath && this.path };
    const [, bucket, key = address] = /^s3:\/\/([^/]+)\/(.*)$/s.exec(address) ?? [];
    return { bucket, key, ...originInKey(key) };
  }
}
