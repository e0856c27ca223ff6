import type { IncomingMessage, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Identity } from '../iam/policy.ts';

/** An error that the service would answer with. */
export class AwsError extends Error {
  readonly code: string;
  readonly status: number;

  constructor(code: string, message: string, status = 400) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

export interface Call {
  readonly service: string;
  readonly caller: Identity;
  /** How many invocations led to this call, for Lambda's loop detection. */
  readonly hops: number;
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
}

/** One AWS service as its SDK client sees it. */
export interface Api {
  serve(call: Call): Promise<void>;
  fail(response: ServerResponse, error: AwsError): void;
}

type Operations<Input> = Readonly<Record<string, (input: Input, call: Call) => unknown>>;

function operationIn<Input>(operations: Operations<Input>, name: string): Operations<Input>[string] {
  const operation = operations[name];
  if (!operation) throw new Error(`The rig does not model the operation ${name}`);
  return operation;
}

export function failAsJson(response: ServerResponse, { status, code, message }: AwsError): void {
  response.writeHead(status, { 'x-amzn-errortype': code }).end(JSON.stringify({ __type: code, message }));
}

/** The JSON protocol. Each operation declares its own input type. */
export function jsonApi(operations: Operations<never>): Api {
  return {
    async serve(call) {
      const operation = operationIn(operations, String(call.request.headers['x-amz-target']).replace(/.*\./, ''));
      const output = await operation(JSON.parse(await text(call.request)) as never, call);
      call.response.end(JSON.stringify(output ?? {}));
    },
    fail: failAsJson,
  };
}

export type Form = Readonly<Record<string, string>>;

/** The query protocol: a form in, XML out. */
export function queryApi(operations: Operations<Form>): Api {
  return {
    async serve(call) {
      const form = Object.fromEntries(new URLSearchParams(await text(call.request)));
      const output = await operationIn(operations, form.Action ?? '')(form, call);
      call.response.end(xml({ [`${form.Action}Response`]: { [`${form.Action}Result`]: output } }));
    },
    fail: (response, { status, code, message }) =>
      response.writeHead(status).end(xml({ ErrorResponse: { Error: { Code: code, Message: message } } })),
  };
}

/** The items of a list in a form, such as `Entries.member.1.Id`, each as a form of its own. */
export function itemsIn(form: Form, list: string): Form[] {
  const items: Record<string, Record<string, string>> = {};
  for (const [key, value] of Object.entries(form)) {
    if (!key.startsWith(`${list}.`)) continue;
    const [index = '', ...rest] = key.slice(list.length + 1).split('.');
    items[index] = { ...items[index], [rest.join('.')]: value };
  }
  return Object.values(items);
}

export function xml(value: unknown): string {
  if (Array.isArray(value)) return value.map((member) => xml({ member })).join('');
  if (typeof value !== 'object' || value === null) {
    return String(value).replace(/[<>&]/g, (character) => `&#${character.charCodeAt(0)};`);
  }
  return Object.entries(value)
    .map(([name, content]) => (content === undefined ? '' : `<${name}>${xml(content)}</${name}>`))
    .join('');
}
