const ID_SLOT = '<id>';

/** The engine's reply to a bulk request whose documents were all stored, cut down by `filter_path` if one is given. */
export function bulkReply(operation: string, documents: number, filterPath: string | null): string {
  const item = {
    _index: 'logs-2000-01-01',
    _id: ID_SLOT,
    _version: 1,
    result: 'created',
    _shards: { total: 2, successful: 2, failed: 0 },
    _seq_no: 100_000,
    _primary_term: 1,
    status: 201,
  };
  const whole = { took: 20, errors: false, items: [{ [operation]: item }] };
  const paths = filterPath?.split(',').map((path) => path.split('.')) ?? [[]];
  const reply = (keep(whole, paths) ?? {}) as { items?: object[] };
  if (!reply.items) return JSON.stringify(reply);

  const template = JSON.stringify(reply.items[0]);
  const items = Array.from({ length: documents }, (_, index) =>
    template.replace(ID_SLOT, `${index}`.padStart(20, 'A')),
  );
  return JSON.stringify({ ...reply, items: [] }).replace('[]', `[${items.join(',')}]`);
}

function keep(value: unknown, paths: readonly (readonly string[])[]): unknown {
  if (paths.some((path) => path.length === 0)) return value;
  if (typeof value !== 'object' || value === null) return undefined;
  if (Array.isArray(value)) {
    const elements = value.map((element) => keep(element, paths)).filter((element) => element !== undefined);
    return elements.length > 0 ? elements : undefined;
  }
  const members = Object.entries(value).flatMap(([key, member]) => {
    const below = paths.filter(([step]) => step === '*' || step === key).map((path) => path.slice(1));
    const kept = keep(member, below);
    return kept === undefined ? [] : [[key, kept]];
  });
  return members.length > 0 ? Object.fromEntries(members) : undefined;
}
