import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Cloud } from '../cloud.ts';
import { AwsError } from './protocols.ts';

const CREDENTIAL = /Credential=([^/]+)\/\d+\/[^/]+\/([^/]+)\//;

/** The one endpoint of all services. A request's signature names the service and, by its key, the caller. */
export async function serveAws(cloud: Cloud, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const [, accessKey = '', service = ''] = CREDENTIAL.exec(request.headers.authorization ?? '') ?? [];
  const api = cloud.apis.get(service);
  try {
    if (!api) throw new Error(`The rig does not model the service "${service}"`);
    const caller = cloud.iam.identify(accessKey);
    if (!caller) throw new Error('A call was signed with a key that the rig did not issue');
    const hops = Number(/Lineage=(\d+)/.exec(String(request.headers['x-amzn-trace-id']))?.[1] ?? 0);
    const call = { service, caller, hops, request, response };
    await cloud.beforeCall?.(call);
    await api.serve(call);
  } catch (error) {
    if (error instanceof AwsError) return api?.fail(response, error);
    // A function that is killed leaves its requests unfinished.
    if (!request.errored) cloud.report((error as Error).message);
    response.writeHead(400).end();
  }
}
