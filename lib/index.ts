export type { AlarmKind } from '../lambda/config/alarms.ts';
export { ConfigError, loadConfigFile } from '../lambda/config/load.ts';
export type { ConfigInput } from '../lambda/config/schema.ts';
export { defineStacks, type Stacks } from './app.ts';
export { LogPipeline } from './log-pipeline.ts';
export { LogSource, type LogSourceProps, type PipelineAddress } from './log-source.ts';
export type { BucketProps, LogPipelineProps, SiteProps, VpcProps } from './props.ts';
