import type { Cluster, ClusterReply, ClusterRequest } from '../cluster/cluster.ts';
import { type DashboardsAddress, type DashboardsConfig, spacePath } from '../config/dashboards.ts';
import { type ObjectKey, type SavedObject, toNdjson } from './saved-object.ts';

interface ObjectFailure extends ObjectKey {
  readonly error: { readonly type?: string; readonly message?: string; readonly statusCode?: number };
}

interface Answer {
  readonly message?: string;
  readonly attributes?: { readonly objects?: readonly ObjectFailure[] };
  readonly success?: boolean;
  readonly errors?: readonly ObjectFailure[];
}

const MOST_FAILURES_NAMED = 5;
const ADVICE: Readonly<Record<number, string>> = {
  401: "it does not accept the destination's credentials",
  403: 'the role or key needs the privilege to manage saved objects there',
  404: 'check the address, and the space',
  422: 'the views need Kibana 8.9 or later, or OpenSearch Dashboards 2.12 or later',
};

/** Export and import, the two calls on saved objects that Kibana has not deprecated. */
export class SavedObjectsApi {
  readonly #server: Cluster;
  readonly #url: string;
  readonly #path: string;
  readonly #headers: Readonly<Record<string, string>>;

  constructor(server: Cluster, { product, url }: DashboardsAddress, config: DashboardsConfig) {
    this.#server = server;
    this.#url = url;
    this.#path = `${spacePath(product, config)}/api/saved_objects`;
    this.#headers =
      product === 'kibana' ? { 'kbn-xsrf': 'true' } : { 'osd-xsrf': 'true', securitytenant: config.tenant };
  }

  /** Those of the objects that exist. */
  async read(keys: readonly ObjectKey[]): Promise<SavedObject[]> {
    if (keys.length === 0) return [];
    const objects = keys.map(({ type, id }) => ({ type, id }));
    const reply = await this.#post('_export', { body: { objects, excludeExportDetails: true } });
    if (reply.status === 200 && typeof reply.body === 'string' && reply.body.startsWith('{')) {
      return reply.body
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line));
    }
    // One missing object fails the whole export, which then names all that are missing.
    const failures = (reply.body as Answer | undefined)?.attributes?.objects ?? [];
    const missing = new Set(failures.filter(({ error }) => error.statusCode === 404).map(({ id }) => id));
    const others = keys.filter(({ id }) => !missing.has(id));
    if (others.length === keys.length) throw this.#refusal('export', reply);
    return this.read(others);
  }

  /** Returns why any objects were not imported. The product says so under HTTP 200, and may have taken the rest. */
  async write(objects: readonly SavedObject[]): Promise<string | undefined> {
    if (objects.length === 0) return undefined;
    const form = new FormData();
    form.set('file', new Blob([toNdjson(objects)], { type: 'application/ndjson' }), 'views.ndjson');
    // As bytes, since a signature covers the body.
    const encoded = new Response(form);
    const reply = await this.#post('_import', {
      query: { overwrite: true },
      headers: { 'content-type': encoded.headers.get('content-type') ?? '' },
      body: Buffer.from(await encoded.arrayBuffer()),
    });
    const { success, errors = [] } = (reply.body ?? {}) as Answer;
    if (reply.status !== 200 || (!success && errors.length === 0)) throw this.#refusal('import', reply);
    if (errors.length === 0) return undefined;
    return `${this.#url} did not import ${errors.length} of ${objects.length} objects: ${describe(errors)}`;
  }

  async #post(
    action: string,
    request: Pick<ClusterRequest, 'body' | 'query' | 'headers'>,
  ): Promise<ClusterReply<unknown>> {
    const headers = { ...this.#headers, ...request.headers };
    try {
      return await this.#server.send({ ...request, method: 'POST', path: `${this.#path}/${action}`, headers });
    } catch (cause) {
      throw new Error(`${this.#url} could not be asked: ${(cause as Error).message}`, { cause });
    }
  }

  #refusal(action: string, { status, body }: ClusterReply<unknown>): Error {
    const { message, attributes } = (body ?? {}) as Answer;
    const advice = status < 400 ? 'that is a sign-in page or another server, not the API' : ADVICE[status];
    const details = [message, describe(attributes?.objects ?? []), advice].filter(Boolean).join('; ');
    return new Error(`${this.#url} answered the ${action} with ${status}${details && `: ${details}`}`);
  }
}

function describe(failures: readonly ObjectFailure[]): string {
  const named = failures.slice(0, MOST_FAILURES_NAMED).map(({ id, error }) => `${id} (${error.message ?? error.type})`);
  return [...named, ...(failures.length > named.length ? ['and more'] : [])].join(', ');
}
