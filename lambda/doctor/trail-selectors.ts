interface FieldSelector {
  readonly Field: string | undefined;
  readonly Equals?: readonly string[] | undefined;
}

export interface TrailSelectors {
  readonly EventSelectors?:
    | readonly { readonly ReadWriteType?: string | undefined; readonly IncludeManagementEvents?: boolean | undefined }[]
    | undefined;
  readonly AdvancedEventSelectors?:
    | readonly { readonly FieldSelectors: readonly FieldSelector[] | undefined }[]
    | undefined;
}

/** Whether a trail takes management calls that change something, as creating a log group does. */
export function recordsWriteCalls({ EventSelectors = [], AdvancedEventSelectors = [] }: TrailSelectors): boolean {
  const basic = EventSelectors.some(
    ({ ReadWriteType, IncludeManagementEvents = true }) => IncludeManagementEvents && ReadWriteType !== 'ReadOnly',
  );
  const advanced = AdvancedEventSelectors.some(({ FieldSelectors = [] }) => {
    const valuesOf = (field: string): FieldSelector['Equals'] =>
      FieldSelectors.find(({ Field }) => Field === field)?.Equals;
    return valuesOf('eventCategory')?.includes('Management') && (valuesOf('readOnly')?.includes('false') ?? true);
  });
  return basic || advanced;
}
