/** Mappings for HTTP requests, so that every format gives the same fields for them. */
import { JsonNode } from '../../json/node.ts';
import { MESSAGE } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import type { LogEvent } from '../event.ts';
import { convert } from '../field.ts';
import { Mapping, putIfPresent } from './mapping.ts';
import { putOutcome } from './values.ts';

const METHODS = new Map(
  ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS', 'CONNECT', 'TRACE'].flatMap((method) => [
    [method, method],
    [method.toLowerCase(), method],
  ]),
);
const ORIGIN = /^([a-z]{2,8}):\/\/(\[[^\]/]*\]|[^/:?@]*)(?::(\d{1,5}))?(?=[/?]|$)/;
const REQUEST_START = /^[A-Z][A-Z_-]{2,19} /;
const NO_REQUEST = /^[- ]*$/;
const SLASH = 0x2f;
const QUESTION_MARK = 0x3f;
const FIRST_FAILING_STATUS = 400;

export const KNOWN_METHOD: Mapping = Mapping.translating(ecs.HTTP_REQUEST_METHOD, (value) =>
  METHODS.get(value as string),
);

export const STATUS: Mapping = Mapping.translating(ecs.HTTP_RESPONSE_STATUS_CODE, (value) => {
  const status = convert('long', value) as number | undefined;
  return status !== undefined && status >= 100 && status < 600 ? status : undefined;
});

export const VERSION: Mapping = Mapping.translating(ecs.HTTP_VERSION, (value) =>
  typeof value === 'string' && value.startsWith('HTTP/') ? value.slice('HTTP/'.length) : undefined,
);

/** A path with any query, or a whole URL. */
export const URL: Mapping = new Mapping(
  ecs.URL_PATH,
  (event, value) => typeof value === 'string' && putUrl(event, value),
  putPathAndQuery,
);

/** `GET /path HTTP/1.1`. What a scanner sends instead is kept as it is. */
export const REQUEST_LINE: Mapping = new Mapping(ecs.HTTP_REQUEST_METHOD, (event, value) => {
  const line = String(value);
  const methodEnd = line.indexOf(' ');
  // A load balancer that could not read the request still logs its own address between two dashes.
  if (line.startsWith('- ')) return NO_REQUEST.test(line) || putUrl(event, line.slice(2).replace(/-? - ?$/, ''));
  if (!REQUEST_START.test(line)) return false;
  event.put(ecs.HTTP_REQUEST_METHOD, line.slice(0, methodEnd));
  const versionAt = line.indexOf(' HTTP/', Math.max(methodEnd, line.length - ' HTTP/1.1'.length));
  if (versionAt >= 0) event.put(ecs.HTTP_VERSION, line.slice(versionAt + ' HTTP/'.length));
  const target = line.slice(methodEnd + 1, versionAt < 0 ? line.length : versionAt);
  if (!putUrl(event, target)) event.put(ecs.URL_PATH, target);
  return true;
});

/** Sets the outcome from the status, and a message like `GET /path 200` unless there is one. */
export function describeRequest(event: LogEvent, otherwise?: string): LogEvent {
  const status = event.get(ecs.HTTP_RESPONSE_STATUS_CODE) as number | undefined;
  if (status !== undefined && !event.has(ecs.EVENT_OUTCOME)) {
    putOutcome(event, status >= FIRST_FAILING_STATUS);
  }
  if (event.has(MESSAGE)) return event;
  const method = event.get(ecs.HTTP_REQUEST_METHOD) as string | undefined;
  const path = event.get(ecs.URL_PATH) as string | undefined;
  const request = method !== undefined && path !== undefined ? `${method} ${path}` : (method ?? path ?? otherwise);
  if (request !== undefined) event.put(MESSAGE, status === undefined ? request : `${request} ${status}`);
  return event;
}

function putPathAndQuery(event: LogEvent, url: JsonNode): boolean {
  const { slab, start, end } = url;
  const mark = url.findByte(QUESTION_MARK);
  if (slab?.bytes[start] !== SLASH || (mark < end && slab.bytes[mark] !== QUESTION_MARK)) return false;
  event.put(ecs.URL_PATH, mark === end ? url : JsonNode.spanning('string', slab, start, mark));
  if (mark + 1 < end) event.put(ecs.URL_QUERY, JsonNode.spanning('string', slab, mark + 1, end));
  return true;
}

function putUrl(event: LogEvent, url: string): boolean {
  let pathAt = 0;
  if (url[0] !== '/') {
    const origin = ORIGIN.exec(url);
    if (!origin) return false;
    event.put(ecs.URL_SCHEME, origin[1] as string);
    event.put(ecs.URL_DOMAIN, origin[2] as string);
    putIfPresent(event, ecs.URL_PORT, origin[3] && convert('long', origin[3]));
    pathAt = origin[0].length;
  }
  const mark = url.indexOf('?', pathAt);
  const pathEnd = mark < 0 ? url.length : mark;
  if (pathEnd > pathAt) event.put(ecs.URL_PATH, url.slice(pathAt, pathEnd));
  if (pathEnd + 1 < url.length) event.put(ecs.URL_QUERY, url.slice(pathEnd + 1));
  return true;
}
