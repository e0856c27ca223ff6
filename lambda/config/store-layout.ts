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

/** The collector keeps request bodies under `<this><project>/`. Like any payload, consumers read them and they expire. */
export const COLLECTED_PREFIX: string = `${STORE_PREFIX.payloads}http/`;

/** A source stack's store is named `logferry-source-<account>-<8 hex digits of its stack id>`. */
export const SOURCE_STORE_PREFIX = 'logferry-source-';
