import * as ecsFields from '../ecs-fields.ts';
import type { Format } from '../format.ts';
import { Members } from '../mapping/members.ts';
import { parseApplicationJson } from './json.ts';

const MEMBERS = new Members('app', Object.fromEntries(Object.values(ecsFields).map((field) => [field.path, field])));

/** JSON that says it follows the Elastic Common Schema, so that a name like `user.id` means that field. */
export const ecs: Format = {
  name: 'ecs',
  json: {
    markers: [['ecs.version', 'ecs']],
    parse(root, context) {
      if (!root.get('ecs.version') && !root.get('ecs')?.get('version')) return undefined;
      const event = parseApplicationJson(root, context);
      MEMBERS.move(event, root, context);
      return event;
    },
  },
};
