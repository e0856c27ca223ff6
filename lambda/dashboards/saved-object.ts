export interface ObjectKey {
  readonly type: string;
  readonly id: string;
}

export interface Reference extends ObjectKey {
  readonly name: string;
}

export interface SavedObject extends ObjectKey {
  readonly attributes: { readonly title: string; readonly [name: string]: unknown };
  readonly references: readonly Reference[];
  /** Set by the product each time that the object is saved, but not when an upgrade converts it. */
  readonly updated_at?: string;
}

/** What a product makes of a panel. */
export interface Drawing {
  readonly attributes: object;
  readonly references: readonly Reference[];
}

export function toNdjson(objects: readonly SavedObject[]): string {
  return objects.map((object) => `${JSON.stringify(object)}\n`).join('');
}

export function luceneQuery(query: string): object {
  return { language: 'lucene', query };
}

/** The query of a saved search or a classic visualization, on the index pattern with this id. */
export function searchSource(query: string, patternId: string): Drawing {
  const name = 'kibanaSavedObjectMeta.searchSourceJSON.index';
  const searchSourceJSON = JSON.stringify({ query: luceneQuery(query), filter: [], indexRefName: name });
  return {
    attributes: { kibanaSavedObjectMeta: { searchSourceJSON } },
    references: [{ name, type: 'index-pattern', id: patternId }],
  };
}

/** For an object that is on no index pattern. */
export const NO_SEARCH_SOURCE: object = {
  kibanaSavedObjectMeta: { searchSourceJSON: JSON.stringify({ query: { language: 'kuery', query: '' }, filter: [] }) },
};
