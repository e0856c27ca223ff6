import { KeyMemo, keyOf } from '../../json/key.ts';
import { JsonNode } from '../../json/node.ts';
import { LogEvent } from '../event.ts';
import type { Field } from '../field.ts';
import type { ParseContext } from '../format.ts';
import type { Mapping } from './mapping.ts';
import { columnsOf, plainName, type Targets } from './table.ts';

/** What one name means: a mapping if it holds a scalar, and the members to look for if it holds an object. */
interface Meaning {
  mapping: Mapping | undefined;
  inner: Names | undefined;
}

class Names {
  private readonly meanings = new Map<string, Meaning>();
  readonly byKey = new KeyMemo((name) => this.meanings.get(plainName(name)));

  /** `a.b` may be written as one name or as `b` inside `a`. */
  add(path: string, mapping: Mapping): void {
    this.meaningOf(path).mapping = mapping;
    for (let dot = path.indexOf('.'); dot >= 0; dot = path.indexOf('.', dot + 1)) {
      const parent = this.meaningOf(path.slice(0, dot));
      parent.inner ??= new Names();
      parent.inner.add(path.slice(dot + 1), mapping);
    }
  }

  private meaningOf(name: string): Meaning {
    const meaning = this.meanings.get(name) ?? { mapping: undefined, inner: undefined };
    this.meanings.set(name, meaning);
    return meaning;
  }
}

/** Moves the members that a table knows out of a JSON object and into fields. Create these at start-up. */
export class Members {
  private readonly path: string;
  private readonly names = new Names();

  constructor(path: string, targets: Targets) {
    this.path = path;
    for (const [name, { mapping }] of columnsOf(path, targets).byName) this.names.add(name, mapping as Mapping);
  }

  /** An event with the fields, and with what is left of the object as its data. */
  parse(root: JsonNode, context: ParseContext): LogEvent {
    const event = new LogEvent(context.record);
    event.data = root;
    event.dataPath = this.path;
    this.move(event, root, context);
    return event;
  }

  fieldOf(name: string): Field | undefined {
    return this.names.byKey.of(keyOf(name))?.mapping?.field;
  }

  move(event: LogEvent, object: JsonNode, context: ParseContext): void {
    moveMembers(event, object, this.names, context);
  }
}

function moveMembers(event: LogEvent, object: JsonNode, names: Names, context: ParseContext): void {
  const { byKey } = names;
  let before: JsonNode | undefined;
  for (let member = object.first; member !== undefined; member = member.next) {
    const meaning = byKey.of(member.key);
    if (meaning !== undefined && moveMember(event, member, meaning, context) === true) object.removeAfter(before);
    else before = member;
  }
}

function moveMember(event: LogEvent, member: JsonNode, { mapping, inner }: Meaning, context: ParseContext): boolean {
  if (member.kind === 'object') {
    if (inner === undefined || member.first === undefined) return false;
    moveMembers(event, member, inner, context);
    return member.first === undefined;
  }
  if (mapping === undefined || member.kind === 'array' || member.kind === 'null') return false;
  return !event.has(mapping.field) && mapping.storeNode(event, member, context);
}

/** Removes, at any depth, the members that AWS fills with `-` for want of a value. */
export function dropDashes(object: JsonNode): JsonNode {
  removeMembers(object, isDash);
  return object;
}

function isDash(member: JsonNode): boolean {
  if (member.kind === 'object') return dropDashes(member).first === undefined;
  return member.kind === 'string' && member.end - member.start <= 1 && member.value === '-';
}

export function removeMembers(object: JsonNode, unwanted: (member: JsonNode) => boolean): void {
  let before: JsonNode | undefined;
  for (let member = object.first; member !== undefined; member = member.next) {
    if (unwanted(member)) object.removeAfter(before);
    else before = member;
  }
}

/** Moves all members of an object into the event's data. */
export function adoptMembers(event: LogEvent, object: JsonNode): void {
  for (let member = object.first; member !== undefined; member = object.first) {
    object.removeAfter(undefined);
    event.data ??= new JsonNode('object');
    event.data.append(member);
  }
}
