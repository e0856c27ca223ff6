/** What is kept where in a stack's store bucket. The grants follow these prefixes. */
export const STORE_PREFIX = {
  config: 'config/',
  payloads: 'payloads/',
  parked: 'parked/',
  subscriber: 'subscriber/',
  alerts: 'alerts/',
  poller: 'poller/',
  /** Lambda chooses this one, for invocations of the forwarder that failed for good. */
  failedInvocations: 'aws/lambda/async/',
} as const;

/** A source stack's store is named `logferry-source-<account>-<8 hex digits of its stack id>`. */
export const SOURCE_STORE_PREFIX = 'logferry-source-';
