import { TIMESTAMP } from '../core-fields.ts';
import * as ecs from '../ecs-fields.ts';
import type { Format } from '../format.ts';
import { SOURCE } from '../mapping/network.ts';
import { Pattern } from '../mapping/pattern.ts';
import { LEVEL } from '../mapping/values.ts';

// Apache 2.4 gives the client's port, and 2.2 gives neither that nor a process id.
const PREFIX = new Pattern(
  /^\[([^\]]+)\] \[(?:(\w*):)?([a-z]+)\d?\] (?:\[pid (\d+)(?::tid (\d+))?\] (?:\[(?:client|remote) (\S{1,64}):(\d+)\] )?|\[client (\S{1,64})\] )?/,
  {
    time: TIMESTAMP,
    module: ecs.LOG_LOGGER,
    level: LEVEL,
    pid: ecs.PROCESS_PID,
    thread: ecs.PROCESS_THREAD_ID,
    client: SOURCE,
    port: ecs.SOURCE_PORT,
    old_client: SOURCE,
  },
);

export const apacheError: Format = {
  name: 'apache-error',
  freeText: true,
  line: {
    gate: /^\[[A-Z][a-z]{2} [A-Z][a-z]{2} [ \d]\d [\d:.]{8,15} \d{4}\] \[/,
    parse: (text, context) => PREFIX.parsePrefixed(text, context),
  },
};
