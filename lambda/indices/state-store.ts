import {
  type Cluster,
  ClusterError,
  type ClusterReply,
  type ClusterRequest,
  call,
  errorFromReply,
} from '../cluster/cluster.ts';
import type { IndexSettings } from '../config/indices.ts';
import { createIndex } from './existence.ts';
import { stateIndex } from './names.ts';

const FORMAT = 1;
const PAGE_SIZE = 500;

/** A value as it was read, with what `replace` needs to tell that nobody has changed it since. */
export interface Stored<Value> {
  readonly id: string;
  readonly value: Value;
  readonly seqNo: number;
  readonly primaryTerm: number;
}

interface Hit<Value> {
  readonly _seq_no: number;
  readonly _primary_term: number;
  readonly _source: { readonly format: number; readonly id: string; readonly value: Value };
}

/** Small JSON objects of one kind, by id, in the cluster's state index. An id takes up to 400 bytes. */
export class StateStore<Value extends object> {
  private readonly cluster: Cluster;
  private readonly index: string;
  private readonly kind: string;

  constructor(cluster: Cluster, config: Pick<IndexSettings, 'indices'>, kind: string) {
    this.cluster = cluster;
    this.index = stateIndex(config);
    this.kind = kind;
  }

  /** Sees every write that has finished. */
  async get(id: string): Promise<Stored<Value> | undefined> {
    const request: ClusterRequest = { method: 'GET', path: `/${this.index}/_doc/${this.key(id)}` };
    const reply = await this.read<Hit<Value>>(request);
    if (reply.status === 404) return undefined;
    if (reply.status !== 200) throw errorFromReply(request, reply);
    return this.fromHit(reply.body);
  }

  /** Writes the value unless there is one. Returns the one that stands, so that racing writers agree. */
  createOnce(id: string, value: Value): Promise<Value> {
    return this.update(id, (current) => current ?? value);
  }

  /** Compare-and-set: false if the value is no longer `previous`, where undefined means that there was none. */
  async replace(id: string, previous: Stored<Value> | undefined, value: Value): Promise<boolean> {
    // Writing to a missing index would create it with guessed mappings.
    if (!previous) await this.ensureIndex();
    const request: ClusterRequest = {
      method: 'PUT',
      path: `/${this.index}/_doc/${this.key(id)}`,
      query: previous ? { if_seq_no: previous.seqNo, if_primary_term: previous.primaryTerm } : { op_type: 'create' },
      body: { format: FORMAT, kind: this.kind, id, value },
    };
    const reply = await this.cluster.send(request);
    if (reply.status >= 300 && reply.status !== 409) throw errorFromReply(request, reply);
    return reply.status !== 409;
  }

  /** Applies `change` until no other writer comes between. Returning the current value writes nothing. */
  async update(id: string, change: (current: Value | undefined) => Value): Promise<Value> {
    for (;;) {
      const stored = await this.get(id);
      const value = change(stored?.value);
      if (value === stored?.value || (await this.replace(id, stored, value))) return value;
    }
  }

  async delete(id: string): Promise<void> {
    const request: ClusterRequest = { method: 'DELETE', path: `/${this.index}/_doc/${this.key(id)}` };
    const reply = await this.cluster.send(request);
    if (reply.status >= 300 && reply.status !== 404) throw errorFromReply(request, reply);
  }

  /** Every value, in the order of the ids. */
  async list(): Promise<Stored<Value>[]> {
    await this.refresh();
    const all: Stored<Value>[] = [];
    for (;;) {
      const page = await this.search({ gt: all.at(-1)?.id ?? '' }, 'asc', PAGE_SIZE);
      all.push(...page);
      if (page.length < PAGE_SIZE) return all;
    }
  }

  /** The value with the greatest id below this one. */
  async before(id: string): Promise<Stored<Value> | undefined> {
    await this.refresh();
    return (await this.search({ lt: id }, 'desc', 1))[0];
  }

  private async refresh(): Promise<void> {
    await call(this.cluster, { method: 'POST', path: `/${this.index}/_refresh`, query: { ignore_unavailable: true } });
  }

  private async search(ids: object, order: 'asc' | 'desc', size: number): Promise<Stored<Value>[]> {
    const request: ClusterRequest = {
      method: 'POST',
      path: `/${this.index}/_search`,
      query: { ignore_unavailable: true, allow_partial_search_results: false },
      body: {
        size,
        seq_no_primary_term: true,
        query: { bool: { filter: [{ term: { kind: this.kind } }, { range: { id: ids } }] } },
        sort: [{ id: order }],
      },
    };
    const reply = await this.read<{ hits: { hits: Hit<Value>[] } }>(request);
    if (reply.status !== 200) throw errorFromReply(request, reply);
    return reply.body.hits.hits.map((hit) => this.fromHit(hit));
  }

  /** Someone else may have created the index a moment ago, and a read does not wait for its shard to start. */
  private async read<Body>(request: ClusterRequest): Promise<ClusterReply<Body>> {
    const reply = await this.cluster.send<Body>(request);
    if (reply.status < 500) return reply;
    const query = { wait_for_active_shards: 1, timeout: '10s' };
    await this.cluster.send({ method: 'GET', path: `/_cluster/health/${this.index}`, query });
    return this.cluster.send<Body>(request);
  }

  private async ensureIndex(): Promise<void> {
    if ((await this.cluster.send({ method: 'HEAD', path: `/${this.index}` })).status === 200) return;
    await createIndex(this.cluster, this.index, {
      settings: { number_of_shards: 1, auto_expand_replicas: '0-2' },
      mappings: {
        dynamic: false,
        properties: { kind: { type: 'keyword' }, id: { type: 'keyword' }, value: { type: 'object', enabled: false } },
      },
    });
  }

  private key(id: string): string {
    return encodeURIComponent(`${this.kind}:${id}`);
  }

  private fromHit({ _source: { format, id, value }, _seq_no, _primary_term }: Hit<Value>): Stored<Value> {
    if (format !== FORMAT) {
      throw new ClusterError(`${this.index} holds a ${this.kind} in format ${format}: upgrade logferry to read it`);
    }
    return { id, value, seqNo: _seq_no, primaryTerm: _primary_term };
  }
}
