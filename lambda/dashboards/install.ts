import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Cluster } from '../cluster/cluster.ts';
import type { DashboardsAddress } from '../config/dashboards.ts';
import { readPattern } from '../indices/names.ts';
import { StateStore } from '../indices/state-store.ts';
import { savedObjects } from './generate.ts';
import type { ViewSettings } from './object-ids.ts';
import { CATALOG_FIELDS, mappedFields, withFields } from './opensearch/field-list.ts';
import type { SavedObject } from './saved-object.ts';
import { SavedObjectsApi } from './saved-objects-api.ts';

export interface Installation {
  readonly config: ViewSettings;
  readonly address: DashboardsAddress;
  /** Kibana or Dashboards. */
  readonly server: Cluster;
  /** Keeps the receipts, and knows the fields. */
  readonly cluster: Cluster;
  /** Replaces edited views too, after saving a copy of each. */
  readonly reset?: boolean | undefined;
}

/** The titles of the objects, by what became of them. */
export type InstallReport = Record<'created' | 'updated' | 'unchanged' | 'kept' | 'copied', string[]>;

/** By id: what was imported, and when the product says that it was saved. Any later save is a user's. */
type Receipts = Record<string, { readonly digest: string; readonly savedAt: string | undefined }>;

/** Imports the views that are missing or out of date, and leaves those that someone has edited. Throws if any fails. */
export async function installViews(installation: Installation): Promise<InstallReport> {
  const { config, address, server, cluster, reset } = installation;
  const api = new SavedObjectsApi(server, address, config.dashboards);
  const store = new StateStore<Receipts>(cluster, config, 'views');
  const place = address.product === 'kibana' ? config.dashboards.space : config.dashboards.tenant;
  const receipts = (await store.get(place))?.value ?? {};
  const [pattern, ...views] = savedObjects(address.product, config) as [SavedObject, ...SavedObject[]];
  const present = new Map((await api.read([pattern, ...views])).map((object) => [object.id, object]));

  const report: InstallReport = { created: [], updated: [], unchanged: [], kept: [], copied: [] };
  const due: SavedObject[] = [];
  const copies: SavedObject[] = [];
  for (const view of [await upToDate(present.get(pattern.id) ?? pattern, installation), ...views]) {
    const found = present.get(view.id);
    let verdict = view.id === pattern.id ? judgePattern(view, found) : judge(view, found, receipts[view.id]);
    if (verdict === 'kept' && found && reset) {
      copies.push(copyOf(found));
      verdict = 'updated';
    }
    report[verdict].push(view.attributes.title);
    if (verdict === 'created' || verdict === 'updated') due.push(view);
  }
  report.copied = copies.map(({ attributes }) => attributes.title);

  const copyFailure = await api.write(copies);
  if (copyFailure) throw new Error(copyFailure);
  const failure = await api.write(due);
  // Also after a failure, or the objects that did get through would pass for edited.
  const written = (await api.read(due)).filter(({ id, updated_at }) => updated_at !== present.get(id)?.updated_at);
  if (written.length > 0) await store.update(place, (current) => ({ ...current, ...receiptsFor(written, due) }));
  if (failure) throw new Error(failure);
  return report;
}

export function summarize(report: InstallReport): string {
  const counts = (['created', 'updated', 'unchanged'] as const).map((what) => `${report[what].length} ${what}`);
  return [...counts, ...(report.kept.length > 0 ? [`${report.kept.length} edited and left alone`] : [])].join(', ');
}

/** The products save an index pattern by themselves, and users add to it, so it is only ever extended. */
async function upToDate(pattern: SavedObject, { address, cluster, config }: Installation): Promise<SavedObject> {
  if (address.product === 'kibana') return pattern;
  const fields = [...CATALOG_FIELDS, ...(await mappedFields(cluster, readPattern(config)))];
  return withFields(pattern, [...new Map(fields.map((field) => [field.name, field])).values()]);
}

function judgePattern(pattern: SavedObject, found: SavedObject | undefined): keyof InstallReport {
  if (!found) return 'created';
  return pattern === found ? 'unchanged' : 'updated';
}

function judge(
  view: SavedObject,
  found: SavedObject | undefined,
  receipt: Receipts[string] | undefined,
): keyof InstallReport {
  if (!found) return 'created';
  if (receipt && receipt.savedAt === found.updated_at)
    return receipt.digest === digestOf(view) ? 'unchanged' : 'updated';
  // Imported by hand, or changed and changed back: importing it again gets a receipt.
  const isSame = isDeepStrictEqual([found.attributes, found.references], [view.attributes, view.references]);
  return isSame ? 'updated' : 'kept';
}

function receiptsFor(written: readonly SavedObject[], views: readonly SavedObject[]): Receipts {
  const digests = new Map(views.map((view) => [view.id, digestOf(view)]));
  return Object.fromEntries(
    written.map(({ id, updated_at }) => [id, { digest: digests.get(id) ?? '', savedAt: updated_at }]),
  );
}

function copyOf(edited: SavedObject): SavedObject {
  const title = `${edited.attributes.title} (edited ${edited.updated_at?.slice(0, 10)})`;
  return { ...edited, id: `${edited.id}-edited-${digestOf(edited)}`, attributes: { ...edited.attributes, title } };
}

function digestOf(object: SavedObject): string {
  return createHash('sha256').update(JSON.stringify(object)).digest('hex').slice(0, 16);
}
