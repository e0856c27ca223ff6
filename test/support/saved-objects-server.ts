import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { close, listen } from '../rig/loopback.ts';

const CHART_TYPE = { kibana: 'lens', opensearch: 'visualization' };

/** Export and import as each product's source has them. It draws nothing. */
export async function savedObjectsServer(product, basePath = '') {
  let saves = 0;
  const state = {
    url: '',
    objects: new Map(),
    /** The ids of each import. */
    imports: [],
    headers: [],
    /** Says why an object fails, under HTTP 200. */
    refuse: (_object) => undefined,
    /** Takes the place of every reply. */
    reply: undefined,
    save(object) {
      const updated_at = new Date(Date.UTC(2027, 0, 4) + ++saves).toISOString();
      state.objects.set(object.id, { ...object, updated_at });
    },
    edit(id, attributes) {
      const object = state.objects.get(id);
      state.save({ ...object, attributes: { ...object.attributes, ...attributes } });
    },
  };

  function exportObjects({ objects }) {
    const missing = objects.filter(({ type, id }) => state.objects.get(id)?.type !== type);
    if (missing.length === 0) {
      const body = objects.map(({ id }) => JSON.stringify(state.objects.get(id))).join('\n');
      return { status: 200, type: 'application/ndjson', body };
    }
    const failures = missing.map((key) => ({ ...key, error: { statusCode: 404, message: 'not found' } }));
    return { status: 400, body: { message: 'Error fetching objects to export', attributes: { objects: failures } } };
  }

  async function importObjects(form, overwrite) {
    const file = form.get('file');
    if (!file.name.endsWith('.ndjson')) return { status: 400, body: { message: 'Invalid file extension' } };
    const objects = (await file.text()).trim().split('\n').map(JSON.parse);
    state.imports.push(objects.map(({ id }) => id));
    const errors = [];
    for (const object of objects) {
      const failure =
        state.refuse(object) ??
        (!['index-pattern', 'search', 'dashboard', CHART_TYPE[product]].includes(object.type) && 'unsupported_type');
      const conflict = !overwrite && state.objects.has(object.id) && 'conflict';
      const dangling = object.references.some(({ id }) => !state.objects.has(id)) && 'missing_references';
      const type = failure || conflict || dangling;
      if (type) errors.push({ id: object.id, type: object.type, error: { type } });
      else state.save(object);
    }
    const body = { success: errors.length === 0, successCount: objects.length - errors.length };
    return { status: 200, body: errors.length > 0 ? { ...body, errors } : body };
  }

  async function route({ url, headers }, bytes) {
    const { pathname, searchParams } = new URL(url, state.url);
    const xsrf = product === 'kibana' ? 'kbn-xsrf' : 'osd-xsrf';
    if (!headers[xsrf]) return { status: 400, body: { message: `Request must contain a ${xsrf} header.` } };
    if (pathname === `${basePath}/api/saved_objects/_export`) return exportObjects(JSON.parse(bytes));
    if (pathname !== `${basePath}/api/saved_objects/_import`) return { status: 404, body: { message: 'Not Found' } };
    const form = await new Response(bytes, { headers: { 'content-type': headers['content-type'] } }).formData();
    return importObjects(form, searchParams.get('overwrite') === 'true');
  }

  const server = createServer(async (request, response) => {
    const bytes = await buffer(request);
    state.headers.push(request.headers);
    const { status, type = 'application/json', body } = state.reply ?? (await route(request, bytes));
    response.writeHead(status, { 'content-type': type }).end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  state.url = `http://127.0.0.1:${await listen(server)}`;
  onTestFinished(() => close(server));
  return state;
}
