import { keyOf } from '../../json/key.ts';
import { MESSAGE, TIMESTAMP } from '../core-fields.ts';
import { HOST_NAME } from '../ecs-fields.ts';
import { defineField } from '../field.ts';
import type { Format } from '../format.ts';
import { Members } from '../mapping/members.ts';
import { LEVEL, textOnly } from '../mapping/values.ts';
import { readApplicationMembers } from './json.ts';

/** Read first, so that an application's own `_level` or `_host` is not taken for GELF's. */
const MEMBERS = new Members('app', {
  timestamp: TIMESTAMP,
  level: LEVEL,
  short_message: textOnly(MESSAGE),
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
      const event = MEMBERS.parse(root, context);
      for (let member = root.first; member; member = member.next) {
        if (member.key.name.startsWith('_')) member.key = keyOf(member.key.name.slice(1));
      }
      return readApplicationMembers(event, root, context);
    },
  },
};
