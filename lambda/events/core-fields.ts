/** The fields that the pipeline itself fills or reads. Those that only parsers fill are in `ecs-fields.ts`. */
import { defineField, type Field } from './field.ts';

export const TIMESTAMP: Field = defineField('@timestamp', 'date');
export const MESSAGE: Field = defineField('message', 'text');
export const LOG_LEVEL: Field = defineField('log.level', 'keyword');
export const DATASET: Field = defineField('event.dataset', 'keyword');
export const ORIGINAL: Field = defineField('event.original', 'text');
export const TAGS: Field = defineField('tags', 'keyword');
export const OVERFLOW: Field = defineField('overflow', 'keyword');

export const PROJECT: Field = defineField('service.name', 'keyword');
export const ENVIRONMENT: Field = defineField('service.environment', 'keyword');

export const ACCOUNT: Field = defineField('cloud.account.id', 'keyword');
export const REGION: Field = defineField('cloud.region', 'keyword');
export const LOG_GROUP: Field = defineField('aws.cloudwatch.log_group', 'keyword');
export const LOG_STREAM: Field = defineField('aws.cloudwatch.log_stream', 'keyword');
export const BUCKET: Field = defineField('aws.s3.bucket.name', 'keyword');
export const OBJECT_KEY: Field = defineField('aws.s3.object.key', 'keyword');
export const FILE_PATH: Field = defineField('log.file.path', 'keyword');
/** With the object or file, says where the whole of a truncated record is. */
export const LOG_OFFSET: Field = defineField('log.offset', 'long');
/** With the log stream, says where the whole of a truncated CloudWatch event is. */
export const CLOUDWATCH_EVENT_ID: Field = defineField('aws.cloudwatch.event_id', 'keyword');

/** Where an event came from. The pipeline sets these after parsing, so no log line can. */
export const SOURCE_FIELDS: readonly Field[] = [ACCOUNT, REGION, LOG_GROUP, LOG_STREAM, BUCKET, OBJECT_KEY, FILE_PATH];
