import { constants, gunzipSync } from 'node:zlib';

export interface PayloadHeader {
  readonly messageType: string;
  readonly owner: string;
  readonly logGroup: string;
}

/** Base64 of more gzip than the longest header takes. */
const HEAD_CHARACTERS = 4096;

/** Reads the fields that come before the events, without inflating the events. */
export function readPayloadHeader(data: string): PayloadHeader {
  const inflate = (base64: string): string =>
    gunzipSync(Buffer.from(base64, 'base64'), { finishFlush: constants.Z_SYNC_FLUSH }).toString();
  const head = inflate(data.slice(0, HEAD_CHARACTERS));
  const events = head.search(/,\s*"logEvents"\s*:/);
  try {
    const header = events > 0 ? JSON.parse(`${head.slice(0, events)}}`) : {};
    // JSON promises no order of keys.
    return 'logGroup' in header && 'messageType' in header && 'owner' in header ? header : JSON.parse(inflate(data));
  } catch {
    // The parser's own message would quote log content.
    throw new Error('the payload is not JSON');
  }
}
