import { findOrStartOpenSearch } from './opensearch.ts';

/** One OpenSearch for the whole run. Test processes inherit its address. */
export default async function setup(): Promise<() => Promise<void>> {
  const { url, stop } = await findOrStartOpenSearch({ heap: '2g' });
  process.env.OPENSEARCH_URL = url;
  return stop;
}
