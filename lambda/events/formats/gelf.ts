import { keyOf } from '../../json/key.ts';
import { JsonNode } from '../../json/node.ts';
import { HOST_NAME } from '../ecs-fields.ts';
import { defineField } from '../field.ts';
import type { Format } from '../format.ts';
import { adoptMembers, Members } from '../mapping/members.ts';
import { textOnly } from '../mapping/values.ts';
import { parseApplicationJson } from './json.ts';

const MEMBERS = new Members('app', {
  host: textOnly(HOST_NAME),
  full_message: textOnly(defineField('log.full_message', 'text')),
});

export const gelf: Format = {
  name: 'gelf',
  json: {
    markers: [['short_message']],
    parse(root, context) {
      const version = root.get('version')?.value;
      if (version !== '1.1' && version !== '1.0') return undefined;
      root.take('version');
      // An application's own members start with an underscore, and must not be taken for GELF's.
      const own = new JsonNode('object');
      let before: JsonNode | undefined;
      for (let member = root.first; member; member = before ? before.next : root.first) {
        if (member.key.name.startsWith('_')) {
          root.removeAfter(before);
          own.append(member).key = keyOf(member.key.name.slice(1));
        } else before = member;
      }
      const standard = MEMBERS.parse(root, context);
      adoptMembers(standard, own);
      const event = parseApplicationJson(root, context);
      for (const [index, field] of standard.fields.entries()) event.put(field, standard.values[index] as string);
      return event;
    },
  },
};
