export interface ClusterRequest {
  readonly method: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'DELETE';
  /** Starts with a slash. The caller encodes any name that it puts in. */
  readonly path: string;
  readonly query?: Readonly<Record<string, string | number | boolean>>;
  /** An object is sent as JSON, a buffer as NDJSON unless `headers` says otherwise. */
  readonly body?: object;
  readonly headers?: Readonly<Record<string, string>>;
  readonly timeoutMs?: number;
  /** Leave a successful reply as text. */
  readonly asText?: boolean;
  readonly signal?: AbortSignal | undefined;
}

export interface ClusterReply<Body> {
  readonly status: number;
  /** Parsed if the reply is JSON, else its text. */
  readonly body: Body;
}

/** Elasticsearch or OpenSearch. `send` resolves on any HTTP status and rejects with a `ClusterError` on no reply. */
export interface Cluster {
  send<Body = unknown>(request: ClusterRequest): Promise<ClusterReply<Body>>;
}

/** The cluster did not answer (no `status`), or answered with an error. */
export class ClusterError extends Error {
  override readonly name = 'ClusterError';
  readonly status: number | undefined;
  /** The engine's error type, such as `index_not_found_exception`. */
  readonly type: string | undefined;

  constructor(message: string, details: { status?: number; type?: string | undefined; cause?: unknown } = {}) {
    super(message, { cause: details.cause });
    this.status = details.status;
    this.type = details.type;
  }
}

export interface EngineError {
  readonly type?: string;
  readonly reason?: string;
  readonly root_cause?: readonly EngineError[];
  readonly caused_by?: EngineError;
}

const LONGEST_QUOTED_REPLY = 300;
/** A shard that is down or busy describes the request that it failed, with the document if there was only one. */
const QUOTED_DOCUMENT = /source\[.*/s;

/** An engine's reason as it may be logged. */
export function withoutDocument(reason: string): string {
  return reason.replace(QUOTED_DOCUMENT, '...');
}

/** Sends a request that must succeed, and returns the reply's body. */
export async function call<Body = unknown>(cluster: Cluster, request: ClusterRequest): Promise<Body> {
  const reply = await cluster.send<Body>(request);
  if (reply.status >= 300) throw errorFromReply(request, reply);
  return reply.body;
}

export function errorFromReply(request: ClusterRequest, { status, body }: ClusterReply<unknown>): ClusterError {
  const error = (body as { error?: EngineError } | undefined)?.error;
  const reason = error?.root_cause?.[0]?.reason ?? error?.reason;
  const detail =
    reason ?? (typeof body === 'string' ? body : (JSON.stringify(body) ?? '')).slice(0, LONGEST_QUOTED_REPLY);
  return new ClusterError(`${request.method} ${request.path} answered ${status}: ${withoutDocument(detail)}`, {
    status,
    type: error?.type,
  });
}
