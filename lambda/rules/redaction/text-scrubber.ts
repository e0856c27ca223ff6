import { isPlaceholder } from './credential-names.ts';
import { KnownSecrets, type Secret } from './known-secrets.ts';
import type { Policy } from './policy.ts';
import type { Finder } from './presets.ts';
import { spellingsOf } from './spellings.ts';

/** `source` is a field that says where the event came from; `line` is a whole line kept as text. */
export type TextKind = 'value' | 'source' | 'line';

interface Span extends Secret {
  readonly start: number;
  readonly end: number;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: it starts a colour code
const ESCAPE = /[\\%&\x1b]/;
const CONCEALED = /\[(?:REDACTED|hash:[\da-f]{32})\]/g;

/** Rewrites the texts of one event, and learns its secrets on the way. */
export class TextScrubber {
  readonly secrets: KnownSecrets = new KnownSecrets();

  /** Replaces what the policies find, and the copies of secrets known so far, however they are escaped. */
  scrub(written: string, kind: TextKind, policies: readonly Policy[]): string {
    if (this.isClear(written, policies) || isPlaceholder(written)) return written;
    const spans: Span[] = [];
    for (const { text, places } of spellingsOf(written)) {
      const add = (start: number, end: number, { value, policy }: Secret): void => {
        if (kind === 'source' && !policy.isFromRule) return;
        spans.push({ start: places?.[start] ?? start, end: places?.[end] ?? end, value, policy });
      };
      this.secrets.findCopies(text, add);
      for (const policy of policies) {
        if (kind === 'source' && !policy.isFromRule) continue;
        for (const find of findersFor(text, kind, policy)) {
          find(text, (start, end) => {
            if (end <= start) return;
            const value = text.slice(start, end);
            add(start, end, { value, policy });
            this.secrets.add(value, policy);
          });
        }
      }
    }
    return spans.length > 0 ? replaceSpans(written, spans) : written;
  }

  /** Too short to hold a known secret, with nothing for a finder and no escape that could hide something from one. */
  private isClear(text: string, policies: readonly Policy[]): boolean {
    if (text.length >= this.secrets.shortest || ESCAPE.test(text)) return false;
    return policies.every((policy) => findersFor(text, 'value', policy).length === 0);
  }
}

function findersFor(text: string, kind: TextKind, policy: Policy): readonly Finder[] {
  const { finders, namedFinders, rawLineFinder, sieve } = policy;
  if (namedFinders.length === 0 || !sieve.suspectsText(text)) return finders;
  return [...finders, ...namedFinders, ...(kind === 'line' && rawLineFinder ? [rawLineFinder] : [])];
}

/** Spans that overlap become one, which the first and longest of them names. */
function replaceSpans(text: string, spans: Span[]): string {
  const concealed = [...text.matchAll(CONCEALED)].map(({ index, 0: marker }) => ({
    start: index,
    end: index + marker.length,
    value: marker,
    policy: undefined,
  }));
  const ordered = [...concealed, ...spans].sort((a, b) => a.start - b.start || b.end - a.end);
  let result = '';
  let at = 0;
  for (const { start, end, value, policy } of ordered) {
    if (start >= at) result += text.slice(at, start) + (policy?.conceal(value) ?? value);
    at = Math.max(at, end);
  }
  return result + text.slice(at);
}
