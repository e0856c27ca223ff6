export const METRIC_NAMESPACE = 'logferry';
