/** An API's owner names the members of its access log. These are the names of the console's presets and of `$context`. */
import { TIMESTAMP } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import type { LogEvent } from '../event.ts';
import { defineField } from '../field.ts';
import type { Format } from '../format.ts';
import { Layout } from '../mapping/columns.ts';
import { describeRequest, STATUS, URL, VERSION } from '../mapping/http.ts';
import { putIfUnset } from '../mapping/mapping.ts';
import { dropDashes, Members } from '../mapping/members.ts';
import { SOURCE } from '../mapping/network.ts';
import { Pattern } from '../mapping/pattern.ts';
import type { Targets } from '../mapping/table.ts';
import { duration, TRACE } from '../mapping/values.ts';

const PATH = 'aws.api_gateway';
const RESOURCE_PATH = defineField('aws.api_gateway.resource_path', 'keyword');
const ROUTE_KEY = defineField('aws.api_gateway.route_key', 'keyword');
const TARGETS: Targets = {
  'requestTime requestTimeEpoch': TIMESTAMP,
  requestId: ecs.HTTP_REQUEST_ID,
  'ip sourceIp clientIp identity.sourceIp': SOURCE,
  'user identity.user': ecs.USER_NAME,
  'userAgent identity.userAgent': ecs.USER_AGENT_ORIGINAL,
  httpMethod: ecs.HTTP_REQUEST_METHOD,
  'path requestPath': URL,
  protocol: VERSION,
  'status statusCode': STATUS,
  responseLength: ecs.HTTP_RESPONSE_BODY_BYTES,
  responseLatency: duration('ms'),
  domainName: ecs.URL_DOMAIN,
  'xrayTraceId traceId': TRACE,
  'errorMessage error.message': ecs.ERROR_MESSAGE,
  resourcePath: RESOURCE_PATH,
  routeKey: ROUTE_KEY,
  'caller identity.caller': 'keyword',
  accountId: 'keyword',
  apiId: 'keyword',
  stage: 'keyword',
  resourceId: 'keyword',
  extendedRequestId: 'keyword',
  connectionId: 'keyword',
  eventType: 'keyword',
  integrationLatency: 'long',
  integrationStatus: 'long',
  integrationErrorMessage: 'keyword',
  authorizerLatency: 'long',
  wafLatency: 'long',
};
const MEMBERS = new Members(PATH, TARGETS);

const TIME = String.raw`\d\d/\w{3}/\d{4}:[\d:]{8} \+0000`;
const CSV_PRESETS = [
  ['[^,]+,[^,]*,[^,]*', 'ip caller user requestTime httpMethod resourcePath protocol status responseLength requestId'],
  ['[^,]+', 'ip requestTime httpMethod routeKey protocol status responseLength requestId'],
].map(([before, names]) => ({
  gate: new RegExp(`^${before},${TIME},[A-Z]+,[^,]*,HTTP/`),
  layout: new Layout(PATH, TARGETS, { separator: ',', names: names?.split(' ') ?? [] }),
}));
const EXECUTION = new Pattern(/^\(([\da-f-]{36})\) /, { requestId: ecs.HTTP_REQUEST_ID });

export const apiGateway: Format = {
  name: 'api-gateway',
  freeText: true,
  line: {
    gate: new RegExp(String.raw`^(?:\([\da-f-]{36}\) |[\da-f.:]{7,45},(?:[^,]{0,200},){0,2}${TIME},)`),
    parse(text, context) {
      const event = CSV_PRESETS.find(({ gate }) => gate.test(text))?.layout.parse(text, context);
      return event ? finish(event) : EXECUTION.parsePrefixed(text, context);
    },
  },
  json: {
    markers: [
      ['requestTime', 'requestTimeEpoch', 'extendedRequestId'],
      ['resourcePath', 'routeKey', 'apiId', 'responseLength', 'integrationLatency'],
    ],
    parse(root, context) {
      // A function that logs its request context has these markers too, beside its own level.
      return root.get('level') ? undefined : finish(MEMBERS.parse(dropDashes(root), context));
    },
  },
};

function finish(event: LogEvent): LogEvent {
  // The presets give only the route, which is the nearest thing to a path.
  const route = (event.get(RESOURCE_PATH) ?? event.get(ROUTE_KEY)) as string | undefined;
  if (route?.includes('/')) putIfUnset(event, ecs.URL_PATH, route.slice(route.indexOf('/')));
  return describeRequest(event, route ?? 'request');
}
