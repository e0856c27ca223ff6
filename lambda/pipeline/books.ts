/** What became of events. They balance: read = indexed + duplicate + dropped + parked + unfinished. */
export interface Books {
  read: number;
  indexed: number;
  duplicate: number;
  /** By a user's rule. */
  dropped: number;
  /** Refused by the cluster and set aside. */
  parked: number;
  /** Left for a later try, which reads them again. */
  unfinished: number;
  /** Times that a document was sent again within the run. */
  retried: number;
  /** Of input, inflated. */
  bytes: number;
}

export function emptyBooks(): Books {
  return { read: 0, indexed: 0, duplicate: 0, dropped: 0, parked: 0, unfinished: 0, retried: 0, bytes: 0 };
}

export function sumBooks(all: readonly Books[]): Books {
  const sum = emptyBooks();
  for (const name of Object.keys(sum) as (keyof Books)[]) for (const books of all) sum[name] += books[name];
  return sum;
}
