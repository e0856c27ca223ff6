import { LOG_LEVEL, TIMESTAMP } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import { defineField, type Field } from '../field.ts';
import type { Format } from '../format.ts';
import { normalizeLevel } from '../level.ts';
import { Mapping, putIfPresent } from '../mapping/mapping.ts';
import { SOURCE } from '../mapping/network.ts';
import { Pattern } from '../mapping/pattern.ts';
import { keep } from '../mapping/table.ts';
import { duration } from '../mapping/values.ts';
import { readWords } from '../payload.ts';

const PATH = 'aws.rds';
const DATABASE = defineField('aws.rds.database', 'keyword');
export const POSTGRESQL_SEVERITY: Field = defineField('aws.rds.severity', 'keyword');
const TIME = String.raw`\d{4}-\d\d-\d\d \d\d:\d\d:\d\d(?:\.\d{1,6})? (?:[A-Z]{3,5}|[-+]\d{2,4})`;
const SEVERITIES = String.raw`LOG|ERROR|FATAL|PANIC|WARNING|NOTICE|INFO|DEBUG\d?|DETAIL|HINT|STATEMENT|CONTEXT|QUERY|LOCATION`;
/** Two spaces follow the severity, whatever `log_line_prefix` puts before it. */
const LINE = new RegExp(String.raw`^(${TIME})([: ].{0,300}?)(?<![A-Z])(${SEVERITIES}): (?: |$)(?:([\dA-Z]{5}): )?`);

const TIME_MAPPING = new Mapping(TIMESTAMP);
/** The prefix that RDS sets, and then the usual ones elsewhere. */
const PREFIXES = [
  new Pattern(/^:([^()@]*?)(?:\((\d+)\))?:([^@:]*)@([^:]*):\[(\d+)\]: ?$/, {
    host: SOURCE,
    port: ecs.SOURCE_PORT,
    user: ecs.USER_NAME,
    database: DATABASE,
    pid: ecs.PROCESS_PID,
  }),
  new Pattern(/^ \[(\d+)\]:? (?:(?:user=)?([^@,\s]*)(?:@|,db=)([^,\s]*) )?$/, {
    pid: ecs.PROCESS_PID,
    user: ecs.USER_NAME,
    database: DATABASE,
  }),
];
/** Parts of any other prefix, which is also kept whole. */
const PREFIX_PARTS = [
  new Pattern(/\[(\d+)[\]-]/, { pid: ecs.PROCESS_PID }),
  new Pattern(/\buser=([^,\s]+)/, { user: ecs.USER_NAME }),
  new Pattern(/\bdb=([^,\s]+)/, { database: DATABASE }),
];
const DURATION = new Pattern(/^duration: ([\d.]+) ms/, { duration: duration('ms') });

export const postgresql: Format = {
  name: 'postgresql',
  freeText: true,
  line: {
    gate: new RegExp(`^${TIME}(?<!INFO|WARN|DEBUG|ERROR)[: ]`),
    parse(text, context) {
      const match = LINE.exec(text);
      if (!match) return undefined;
      const [whole, time = '', prefix = '', severity = '', sqlState] = match;
      const message = text.slice(whole.length);
      const event = readWords(message, context);
      if (!TIME_MAPPING.store(event, time, context)) keep(event, PATH, 'time', time);
      event.put(POSTGRESQL_SEVERITY, severity);
      putIfPresent(event, LOG_LEVEL, severity === 'LOG' ? 'info' : normalizeLevel(severity.replace(/\d/, '')));
      putIfPresent(event, ecs.ERROR_CODE, sqlState);
      DURATION.readInto(event, message, context);
      if (prefix.trim() !== '' && !PREFIXES.some((pattern) => pattern.readInto(event, prefix, context))) {
        for (const part of PREFIX_PARTS) part.readInto(event, prefix, context);
        keep(event, PATH, 'prefix', prefix.trim());
      }
      return event;
    },
  },
};
