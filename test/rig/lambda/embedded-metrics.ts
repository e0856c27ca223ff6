export interface Metric {
  readonly namespace: string;
  readonly name: string;
  readonly value: number;
  /** Each set of dimensions that the value is published under. */
  readonly dimensions: readonly Record<string, string>[];
}

interface Directive {
  readonly Namespace: string;
  readonly Dimensions: readonly string[][];
  readonly Metrics: readonly { readonly Name: string }[];
}

/** The values in one line of CloudWatch's embedded metric format. */
export function metricsIn(line: string): Metric[] {
  if (!line.startsWith('{') || !line.includes('"CloudWatchMetrics"')) return [];
  const record = JSON.parse(line);
  return (record._aws.CloudWatchMetrics as Directive[]).flatMap(({ Namespace: namespace, Dimensions, Metrics }) => {
    const dimensions = Dimensions.map((names) => Object.fromEntries(names.map((name) => [name, record[name]])));
    return Metrics.flatMap(({ Name: name }) =>
      [record[name]].flat().map((value) => ({ namespace, name, value, dimensions })),
    );
  });
}
