import { COLLECTED_PREFIX } from '../config/store-layout.ts';

/** Where records came from: one log stream, one object or one file. Nothing in a log line can change it. */
export interface Source {
  /** Names the source for ids. Equal for the same data by every route, and never dependent on config. */
  readonly identity: string;
  readonly account?: string | undefined;
  readonly region?: string | undefined;
  readonly logGroup?: string | undefined;
  readonly logStream?: string | undefined;
  readonly bucket?: string | undefined;
  readonly key?: string | undefined;
  /** The path of a local file. */
  readonly file?: string | undefined;
  /** Tags of the log group that config turns into `labels.*` fields. */
  readonly labels?: Readonly<Record<string, string>> | undefined;
}

// AWS services deliver under AWSLogs/<account>/<service>/<region>/, with or without Hive-style names.
const AWS_LOGS_PATH =
  /(?:^|\/)AWSLogs\/(?:o-[a-z0-9]+\/)?(?:aws-account-id=)?(?<account>\d{12})\/(?:aws-service=)?(?<service>[^/]+)\/(?:(?:aws-region=)?(?<region>[a-z]{2}(?:-[a-z]+)+-\d)\/)?/;
const LOG_GROUP_SERVICE_PREFIX = /^\/(?:aws\/(?:lambda|ecs|vendedlogs|apigateway|codebuild)|ecs)\/(?=.)/;
// Dates, partitions, account numbers and ids would each make a project of their own.
const NOT_A_NAME = /^\d|=|^[0-9a-f]{8}-[0-9a-f]{4}-|^AWSLogs$/i;

/** The project that owns a source when no rule names one. Placement depends on it, so it is a stored format. */
export function defaultProject(source: Source): string {
  if (source.logGroup) return source.logGroup.replace(LOG_GROUP_SERVICE_PREFIX, '').replace(/^\/+(?=.)/, '');
  if (source.key !== undefined) {
    const named = source.key.startsWith(COLLECTED_PREFIX) && firstFolder(source.key.slice(COLLECTED_PREFIX.length));
    if (named) return named;
    const folder = firstFolder(source.key);
    if (folder && !NOT_A_NAME.test(folder)) return folder;
    return AWS_LOGS_PATH.exec(source.key)?.groups?.service?.toLowerCase() ?? source.bucket ?? 'local';
  }
  return 'local';
}

function firstFolder(key: string): string {
  return key.slice(0, Math.max(0, key.indexOf('/')));
}

/** What an object's key says of the account and Region that its logs are about. */
export function originInKey(key: string): Pick<Source, 'account' | 'region'> {
  const { account, region } = AWS_LOGS_PATH.exec(key)?.groups ?? {};
  return { account, region };
}
