/** The variables by which the stack tells its functions about its resources. */
export type ResourceVariable =
  | 'LOGFERRY_STACK_NAME'
  | 'LOGFERRY_TOPIC_ARN'
  | 'LOGFERRY_QUEUE_URL'
  | 'LOGFERRY_FORWARDER_ARN'
  | 'LOGFERRY_ALERTS_FUNCTION'
  /** The pipeline's own bucket: oversized payloads, parked records and failed invocations. */
  | 'LOGFERRY_STORE_BUCKET'
  /** The settings as JSON, in a layer. */
  | 'LOGFERRY_CONFIG_FILE'
  /** Set if the settings hold values that were known only at deployment: their key in the store bucket. */
  | 'LOGFERRY_CONFIG_VALUES'
  | 'AWS_REGION';

export function resourceFromEnvironment(name: ResourceVariable): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: this function must be deployed by the logferry stack`);
  return value;
}
