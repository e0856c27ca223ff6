import { readFileSync } from 'node:fs';
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
} from 'yaml';
import { ConfigError, type KeyPath, type Place } from './problems.ts';

export interface YamlFile {
  /** The top-level keys. A section with nothing under it counts as absent. */
  readonly sections: Record<string, unknown>;
  /** The line of a key, or of the nearest key above it that is there. */
  placeOf(path: KeyPath): Place;
}

interface Fault {
  readonly message: string;
  readonly offset: number;
}

/** Left empty, as by a template that was not filled in, these would deploy a different stack. */
const IDENTITY_KEYS: readonly string[] = ['name', 'account', 'region'];

/** What a word processor or web page puts in, which YAML would take for part of a key or value. */
const PASTED_CHARACTERS: readonly [RegExp, string][] = [
  [/[\u00a0\u200b]/, 'there is a no-break or zero-width space: use a plain space, or put the text in quotes'],
  [/^[\u2018\u201c\u201e]/, 'there are curly quotes: use straight ones'],
];

export function readYamlFile(file: string): YamlFile {
  const lines = new LineCounter();
  const placeAt = (offset: number): Place => ({ file, line: lines.linePos(offset).line });
  // Pretty errors would quote the line, which may hold a secret.
  const document = parseDocument(readText(file), { lineCounter: lines, merge: true, prettyErrors: false });
  const faults: Fault[] = [];
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      faults.push({ message: 'put quotes around text that starts with *', offset: alias.range?.[0] ?? 0 });
    },
    Scalar(_, scalar, parents) {
      for (const [pasted, message] of scalar.type === 'PLAIN' ? PASTED_CHARACTERS : []) {
        if (pasted.test(scalar.source ?? '')) faults.push({ message, offset: scalar.range?.[0] ?? 0 });
      }
      // As a number, an account id would lose its leading zeros.
      if (typeof scalar.value !== 'number' || !/^\d{12}$/.test(scalar.source ?? '')) return;
      if (parents.some((parent) => isPair(parent) && /account/i.test(String(parent.key)))) scalar.value = scalar.source;
    },
  });
  // Any of those, like a tab, makes the parser's other findings misleading.
  if (faults.length === 0) {
    const tabs = document.errors.filter(({ code }) => code === 'TAB_AS_INDENT');
    const findings = tabs.length > 0 ? tabs : [...document.errors, ...document.warnings];
    faults.push(...findings.map(({ message, pos }) => ({ message, offset: pos[0] })));
  }
  const { contents } = document;
  if (faults.length === 0 && contents && !isMap(contents) && contents.toJSON() !== null) {
    faults.push({ message: 'use keys and values, such as `rules:`, saved as UTF-8', offset: contents.range[0] });
  }
  if (faults.length > 0) {
    throw new ConfigError(faults.map(({ message, offset }) => ({ path: [], message, place: placeAt(offset) })));
  }
  return {
    sections: Object.fromEntries(
      Object.entries(document.toJS() ?? {}).filter(([key, value]) => value !== null || IDENTITY_KEYS.includes(key)),
    ),
    placeOf: (path) => placeAt(offsetOf(document, path)),
  };
}

function readText(file: string): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file)).replace(/\r(?!\n)/g, '\n');
  } catch (error) {
    const reason = error instanceof TypeError ? 'save it as UTF-8' : (error as Error).message;
    throw new ConfigError([{ path: [], message: `cannot read ${file}: ${reason}` }]);
  }
}

function offsetOf(document: Document, path: KeyPath): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const part of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && String(key.value) === part) : undefined;
    node = isSeq(node) ? node.items[part as number] : pair?.value;
    const marker = pair?.key ?? node;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
  }
  return offset;
}
