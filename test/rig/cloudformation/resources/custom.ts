import { randomUUID } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import type { CloudFormationCustomResourceResponse } from 'aws-lambda';
import { administrator } from '../../iam/iam.ts';
import { close, listen } from '../../loopback.ts';
import { until } from '../../until.ts';
import type { Physical, Placement } from '../model.ts';

const LARGEST_RESPONSE = 4096;

interface CustomProperties {
  readonly ServiceToken: string;
}

export async function customResource(properties: CustomProperties, placement: Placement): Promise<Physical> {
  const { previous } = placement;
  const change = previous
    ? { RequestType: 'Update', PhysicalResourceId: previous.ref, OldResourceProperties: asText(previous.properties) }
    : { RequestType: 'Create' };
  const { PhysicalResourceId, Data = {} } = await ask(properties, placement, change);
  return {
    ref: PhysicalResourceId,
    attributes: Data,
    remove: () => ask(properties, placement, { RequestType: 'Delete', PhysicalResourceId }),
  };
}

/** Invokes the provider, and waits for its answer at the response URL. */
async function ask(
  properties: CustomProperties,
  placement: Placement,
  change: object,
): Promise<CloudFormationCustomResourceResponse> {
  const { cloud, account, stackId: StackId, logicalId: LogicalResourceId, type: ResourceType } = placement;
  let answer = '';
  const server = createServer(async (request, response) => {
    const body = await text(request);
    if (request.method === 'PUT') answer ||= body;
    response.end();
  });
  const ResponseURL = `http://127.0.0.1:${await listen(server)}/`;
  const { ServiceToken } = properties;
  const identifiers = { StackId, LogicalResourceId, RequestId: randomUUID() };
  const event = {
    ...change,
    ...identifiers,
    ServiceToken,
    ResponseURL,
    ResourceType,
    ResourceProperties: asText(properties),
  };
  try {
    cloud.lambda.invokeLater(administrator(account), ServiceToken, { body: JSON.stringify(event) });
    await until(
      `an answer from ${ServiceToken}`,
      () => {
        // Going on at once could delete the provider between its answer and its return, and Lambda would run it again.
        if (answer) return cloud.lambda.function(ServiceToken).running === 0;
        if (cloud.lambda.waitMs === 0) return false;
        throw new Error(
          `No answer came from its provider:\n${cloud.lambda.function(ServiceToken).output.slice(-20).join('\n')}`,
        );
      },
      { everyMs: 10 },
    );
  } finally {
    await close(server);
  }
  const response: CloudFormationCustomResourceResponse = JSON.parse(answer);
  if (response.Status !== 'SUCCESS') throw new Error(response.Reason);
  const echoed = Object.entries(identifiers).every(([key, value]) => Reflect.get(response, key) === value);
  if (!echoed || !response.PhysicalResourceId || Buffer.byteLength(answer) > LARGEST_RESPONSE) {
    throw new Error(`CloudFormation would refuse the answer ${answer}`);
  }
  return response;
}

/** CloudFormation hands numbers and booleans to a provider as strings. */
function asText(properties: object): object {
  return JSON.parse(JSON.stringify(properties), (_, value) =>
    ['number', 'boolean'].includes(typeof value) ? String(value) : value,
  );
}
