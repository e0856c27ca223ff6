import { CATALOG } from './catalog.ts';

/** Every number is a double, so that a fraction after an integer is not cut. */
export type DeclaredType = 'keyword' | 'double' | 'boolean' | 'object';

/** A field that a document needs and the index does not have. No part of a path is empty. */
export interface FieldRequest {
  readonly path: string;
  readonly type: DeclaredType;
}

export class DeclaredField {
  /** `reserved` is a field of the catalog, which only typed values may fill. */
  readonly type: DeclaredType | 'reserved';
  readonly path: string;
  readonly depth: number;
  readonly children = new Map<string, DeclaredField>();

  constructor(type: DeclaredType | 'reserved', path: string, depth: number) {
    this.type = type;
    this.path = path;
    this.depth = depth;
  }
}

/** What one index maps, as a tree: the catalog, the objects `app` and `labels`, and the fields declared since. */
export class DeclaredFields {
  readonly root: DeclaredField = new DeclaredField('object', '', 0);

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
    let field: DeclaredField | undefined = this.root;
    for (const name of path.split('.')) field = field?.children.get(name);
    return field;
  }

  private insert(path: string, type: DeclaredField['type']): void {
    const names = path.split('.');
    let parent = this.root;
    for (const [index, name] of names.entries()) {
      if (parent.type !== 'object') return;
      const depth = index + 1;
      const child =
        parent.children.get(name) ??
        new DeclaredField(depth === names.length ? type : 'object', names.slice(0, depth).join('.'), depth);
      parent.children.set(name, child);
      parent = child;
    }
  }
}
