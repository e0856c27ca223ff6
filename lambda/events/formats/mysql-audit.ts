import { MESSAGE, TIMESTAMP } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import type { Format } from '../format.ts';
import { Mapping } from '../mapping/mapping.ts';
import { SOURCE } from '../mapping/network.ts';
import { Pattern } from '../mapping/pattern.ts';
import { lowerCase, putOutcome } from '../mapping/values.ts';

const START = String.raw`(\d{16}|\d{8} \d\d:\d\d:\d\d),([^,]*),([^,]*),([^,]*),(\d+),(\d+),([A-Z_]+),([^,]*),`;
const LINE = new Pattern(
  String.raw`^${START}(?:'([^]*)'|([^,]*)),(\d*)(?:,([^,']{0,100}(?:,[^,']{0,100}){0,4}))?\s{0,4}$`,
  {
    time: TIMESTAMP,
    server: ecs.HOST_NAME,
    user: ecs.USER_NAME,
    host: SOURCE,
    connection_id: 'long',
    query_id: 'long',
    operation: lowerCase(ecs.EVENT_ACTION),
    database: 'keyword',
    query: MESSAGE,
    table: 'keyword',
    code: new Mapping(ecs.ERROR_CODE, (event, code) => {
      if (code !== '0') event.put(ecs.ERROR_CODE, code);
      putOutcome(event, code !== '0');
      return true;
    }),
    connection_type: 'keyword',
  },
  'aws.rds',
);

/** The audit log of Aurora MySQL, and of the MariaDB audit plugin on RDS. */
export const mysqlAudit: Format = {
  name: 'mysql-audit',
  line: {
    gate: /^(?:\d{16}|\d{8} \d\d:\d\d:\d\d),/,
    parse(text, context) {
      const event = LINE.parse(text, context);
      if (event && !event.has(MESSAGE)) event.put(MESSAGE, String(event.get(ecs.EVENT_ACTION)));
      return event;
    },
  },
};
