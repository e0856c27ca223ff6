import { JsonNode, type Scalar } from '../../json/node.ts';
import { FieldPath, gather } from '../field-path.ts';
import { Template } from '../patterns/template.ts';
import type { Action, Passage } from './action.ts';
import type { FieldWriter } from './field-writer.ts';

/** All the fields are taken before any is written, so two can change places. */
export function renameAction(names: Readonly<Record<string, string>>, write: FieldWriter): Action {
  const moves = Object.entries(names).map(([from, to]) => ({ from: new FieldPath(from), to: new FieldPath(to) }));
  return (passage) => {
    const taken = moves.map(({ from, to }) => ({ to, value: from.take(passage.event) }));
    for (const { to, value } of taken) if (value) write(passage, to, value);
  };
}

/** A text whose placeholder has no value sets nothing. */
export function setAction(
  name: string,
  value: Scalar | readonly Scalar[],
  partNames: readonly string[],
  write: FieldWriter,
): Action {
  const target = new FieldPath(name);
  const items = [value].flat().map((item) => (typeof item === 'string' ? filler(item, partNames) : () => item));
  return (passage) => {
    const nodes: JsonNode[] = [];
    for (const item of items) {
      const filled = item(passage);
      if (filled !== undefined) nodes.push(JsonNode.of(filled));
    }
    const node = gather(nodes);
    if (node) write(passage, target, node);
  };
}

export function removeAction(names: readonly string[]): Action {
  const paths = names.map((name) => new FieldPath(name));
  return ({ event }) => {
    for (const path of paths) path.take(event);
  };
}

function filler(text: string, partNames: readonly string[]): (passage: Passage) => Scalar | undefined {
  const template = new Template(text);
  const fields = new Map(
    template.names.filter((name) => !partNames.includes(name)).map((name) => [name, new FieldPath(name)]),
  );
  const [only] = fields.values();
  // A placeholder on its own copies the value with its type.
  if (only && only.field?.type !== 'date' && text === `{${template.names[0]}}`)
    return ({ event }) => only.values(event)[0];
  return ({ event, parts }) => template.fill((name) => parts[name] ?? fields.get(name)?.text(event));
}
