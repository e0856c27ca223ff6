import { Client, type ClientOptions, errors, Serializer } from '@opensearch-project/opensearch';
import { type Cluster, ClusterError, type ClusterReply, type ClusterRequest } from './cluster.ts';

const DEFAULT_TIMEOUT_MS = 30_000;

export interface HttpClusterOptions {
  /** Used in turn. One that does not answer is skipped for a while. */
  readonly endpoints: readonly string[];
  /** The `Authorization` header. `rejected` says that the cluster refused the last one, so a cache must be passed by. */
  readonly authorization?: ((rejected: boolean) => Promise<string>) | undefined;
  /** Further options for the OpenSearch client, such as its SigV4 signer or a private CA. */
  readonly client?: ClientOptions | undefined;
}

interface RawReply {
  readonly statusCode: number | null;
  readonly headers: Readonly<Record<string, string>> | null;
  readonly body: unknown;
}

/** Leaves parsing to `readReply`. The client's parser also refuses any reply with a `__proto__` key. */
class TextSerializer extends Serializer {
  override deserialize<T>(json: string): T {
    return json as T;
  }
}

/** A cluster behind the OpenSearch client's transport, which speaks to Elasticsearch just as well. */
export function httpCluster(options: HttpClusterOptions): Cluster {
  const client = new Client({
    ...options.client,
    nodes: [...options.endpoints],
    // One try for each other endpoint. Retries that wait are the caller's business.
    maxRetries: options.endpoints.length - 1,
    Serializer: TextSerializer,
  });

  return {
    async send<Body>(request: ClusterRequest): Promise<ClusterReply<Body>> {
      const authorization = await options.authorization?.(false);
      const reply = await exchange<Body>(client, request, authorization);
      if (reply.status !== 401 && reply.status !== 403) return reply;
      const renewed = await options.authorization?.(true);
      return renewed === authorization ? reply : exchange(client, request, renewed);
    },
  };
}

async function exchange<Body>(
  client: Client,
  request: ClusterRequest,
  authorization: string | undefined,
): Promise<ClusterReply<Body>> {
  const { method, path, query, body, signal, timeoutMs = DEFAULT_TIMEOUT_MS } = request;
  signal?.throwIfAborted();
  const pending = client.transport.request(
    { method, path, querystring: query, ...(Buffer.isBuffer(body) ? { bulkBody: body as never } : { body }) },
    { requestTimeout: timeoutMs, headers: { ...request.headers, ...(authorization && { authorization }) } },
  );
  const abort = (): void => void pending.abort();
  signal?.addEventListener('abort', abort);
  // The client's own time-out ends with the reply's headers, and starts again for each endpoint that it tries.
  const stalled = setTimeout(abort, timeoutMs * (client.connectionPool.size + 1));
  try {
    const reply = await pending.catch((error: Error) => {
      if (error instanceof errors.ResponseError) return error.meta;
      throw error;
    });
    return readReply(request, reply) as ClusterReply<Body>;
  } catch (error) {
    // The parser's own message quotes the reply, which may quote a log line.
    const reason = error instanceof SyntaxError ? 'the reply is not valid JSON' : (error as Error).message;
    throw new ClusterError(`${method} ${path} got no answer from the cluster: ${reason || (error as Error).name}`);
  } finally {
    clearTimeout(stalled);
    signal?.removeEventListener('abort', abort);
  }
}

function readReply({ asText }: ClusterRequest, { statusCode, headers, body }: RawReply): ClusterReply<unknown> {
  const status = statusCode ?? 0;
  const isJson = typeof body === 'string' && body !== '' && /[/+]json/.test(headers?.['content-type'] ?? '');
  return { status, body: isJson && !(asText && status === 200) ? JSON.parse(body) : body };
}
