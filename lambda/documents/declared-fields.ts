import type { Fragment } from '../json/byte-writer.ts';
import type { Key } from '../json/key.ts';
import { CATALOG } from './catalog.ts';

/** Every number is a double, so that a fraction after an integer is not cut. */
export type DeclaredType = 'keyword' | 'double' | 'boolean' | 'object';

/** A field that a document needs and the index does not have. No part of a path is empty. */
export interface FieldRequest {
  readonly path: string;
  readonly type: DeclaredType;
}

/** One spelling of a field as a member of an object: its own name, or a dotted name from further up. */
export interface Member {
  key: Key;
  readonly parent: DeclaredField;
  readonly field: DeclaredField;
  readonly type: DeclaredField['type'];
  /** A comma, the name and a colon. */
  readonly label: Fragment;
  /** The last object that it was written in. The engine refuses an object that repeats a name. */
  seenIn: number;
}

export class DeclaredField {
  /** `reserved` is a field of the catalog, which only typed values may fill. */
  readonly type: DeclaredType | 'reserved';
  readonly path: string;
  readonly depth: number;
  readonly children = new Map<string, DeclaredField>();
  /** The spellings met so far. */
  readonly members = new Map<string, Member>();

  constructor(type: DeclaredType | 'reserved', path: string, depth: number) {
    this.type = type;
    this.path = path;
    this.depth = depth;
  }

  /** The field at a path below this one. */
  find(path: string): DeclaredField | undefined {
    const dot = path.indexOf('.');
    return dot < 0 ? this.children.get(path) : this.children.get(path.slice(0, dot))?.find(path.slice(dot + 1));
  }
}

/** What one index maps, as a tree: the catalog, the objects `app` and `labels`, and the fields declared since. */
export class DeclaredFields {
  readonly root: DeclaredField = new DeclaredField('object', '', 0);
  private readonly objects = new Map<string, DeclaredField>();

  constructor() {
    for (const field of CATALOG) this.insert(field.path, 'reserved');
    this.insert('app', 'object');
    this.insert('labels', 'object');
  }

  /** Records a field, and the objects above it. One that is there already keeps its type. */
  add(path: string, type: DeclaredType): void {
    this.insert(path, type);
  }

  find(path: string): DeclaredField | undefined {
    return this.root.find(path);
  }

  /** Like `find`, for the few paths that every event asks for. */
  objectAt(path: string): DeclaredField | undefined {
    const known = this.objects.get(path);
    if (known !== undefined) return known;
    const field = this.find(path);
    if (field?.type !== 'object') return undefined;
    this.objects.set(path, field);
    return field;
  }

  private insert(path: string, type: DeclaredField['type']): void {
    const names = path.split('.');
    let parent = this.root;
    for (const [index, name] of names.entries()) {
      if (parent.type !== 'object') return;
      const depth = index + 1;
      parent = parent.children.getOrInsertComputed(
        name,
        () => new DeclaredField(depth === names.length ? type : 'object', names.slice(0, depth).join('.'), depth),
      );
    }
  }
}
