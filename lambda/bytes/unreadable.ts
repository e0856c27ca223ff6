export type UnreadableCause =
  | 'corrupt'
  | 'binary'
  | 'too_large'
  | 'object_missing'
  | 'object_replaced'
  | 'object_archived'
  | 'not_configured'
  | 'unknown_message';

/** Input that can never be read as it is, so trying again is pointless. The message never quotes the input. */
export class UnreadableError extends Error {
  override readonly name = 'UnreadableError';
  readonly code: UnreadableCause;

  constructor(code: UnreadableCause, message: string) {
    super(message);
    this.code = code;
  }
}
