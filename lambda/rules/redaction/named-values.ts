/** Finds the values of secret names in text: query strings, headers, key=value, XML, and JSON that is broken or cut. */
import { isHarmless, type Secrecy } from './credential-names.ts';
import type { Finder } from './presets.ts';
import { looksSecret } from './secret-values.ts';

/** What `namedValueFinder` looks for besides the names themselves: the second half of a name and value pair. */
export const PAIR_ENDING = 'value';

const LONGEST_ELEMENT = 4096;
const LONGEST_ORDINARY = 512;
const NAME = /(?<![\p{L}\w.-])([\p{L}\w.-]{1,128})(\]?["']?\]?)[ \t]{0,40}(=>|[:=>])(\s{0,16})/gu;
const WORD_BEFORE = /(?<=([A-Za-z]{1,16} ))/y;
const PAIR = /["']?([\w.-]{1,64})["']?(?:\s{0,16},\s{0,64}|\s{1,64})["']?value["']?\s?[:=]\s?/iy;
const NAMES_A_PAIR = /^(?:name|key|header)$/i;
const SCHEME = /(?:basic|bearer|digest|negotiate|ntlm|token|apikey|oauth|aws|aws4-hmac-sha256) (?=[^\s=]{2})/iy;
const END_IN_QUERY = /[\s&#]|\\{0,7}["']/g;
const END_OF_WORD = /\s|\\{0,7}["'](?![A-Za-z\d])|[,;&)}\]]{1,8}(?=\s|$|["'\\]|[\w.%[\]-]{1,64}[=:])/g;
const HAS_PARAMETERS = /(?:cookies?|authorization)$/i;
const moreParameters = (separator: string): RegExp =>
  new RegExp(String.raw`(?:"[^"\s]{1,512}")?(?:${separator} ?[\w.-]{1,64}=(?:"[^"]{0,512}"|[^\s,;"'\\]*)){0,200}`, 'y');
const MORE_PARAMETERS = moreParameters('[;,]');
const MORE_BEFORE_COMMA = moreParameters(';');
const QUOTED_PARAMETER = /[\w-]{1,64}="[^"]{1,512}"(?=[\s,}]|$)/y;
const SCHEME_WITH_COMMAS = /(?!basic|bearer)[\w-]{1,32} [\w-]{1,32}=/iy;
// "password: must be longer", "secret: AccessDeniedException", "invalid token: expired", "unexpected token: <".
const SENTENCE = /[A-Za-z][a-z]{0,15} [a-z]{1,16}(?![\w=:])|[\w.]{1,80}(?:Exception|Error)\b/y;
const USUAL_IN_PROSE = /^(?:token|credentials?|authorization|cookies?|pass)$/i;
const PLAIN_WORD = /(?:[A-Za-z][a-z]{0,15}[.,:;!]?|\W|\d{1,3})(?!\S)/y;
/** In a connection string, a value may hold spaces. */
const UP_TO_NEXT_SETTING = /[^;=\n"]{1,128}(?=;[A-Za-z ]{1,32}=)/y;
const PYTHON_STRING = /[bu]'/y;
const ELEMENT_WITH_ATTRIBUTES = /<(?:\w{1,32}:)?([\w.-]{1,64})\s[^<>]{1,512}>(?=([^<]{1,4096})<\/)/g;

export function namedValueFinder(judge: (name: string) => Secrecy): Finder {
  return (text, report) => {
    if (text.includes('</')) findElementsWithAttributes(text, judge, report);
    for (let from = 0; ;) {
      const match = matchAt(NAME, text, from);
      if (!match) return;
      const [whole, written = '', closer, separator, gap] = match;
      from = match.index + whole.length;
      let name = written;
      const pair = NAMES_A_PAIR.test(name) ? matchAt(PAIR, text, from) : null;
      let secrecy = judge(name);
      if (pair && judge(pair[1] as string) !== 'none') {
        name = pair[1] as string;
        secrecy = judge(name);
        from += pair[0].length;
      } else if (/^(?:key|token)$/i.test(name)) {
        secrecy = judge((matchAt(WORD_BEFORE, text, match.index)?.[1] ?? '') + name);
      }
      if (secrecy === 'none') continue;

      const place = { text, name, from, before: text[match.index - 1] ?? '', nameIsQuoted: closer !== '' };
      if (separator === ':' && !place.nameIsQuoted && isProse(place, gap !== '')) continue;
      // `password= user=bob` has no password.
      if (separator === '=' && gap !== '' && !/\s=/.test(whole)) continue;
      if (secrecy !== 'whole' && text[from] === '{') continue;
      if (secrecy === 'doubtful' && (text[from] === '[' || text[from] === '(')) continue;
      const [start, end] = separator === '>' ? elementText(place) : valueAt(place, separator === '=');
      const value = text.slice(start, end);
      // An ordinary value is searched too, since it may hold a secret of its own, as a URL does.
      if (secrecy === 'doubtful' && value.length <= LONGEST_ORDINARY && !looksSecret(name, value)) continue;
      if (end > start && !isHarmless(name, value)) report(start, end);
      from = Math.max(from, end);
    }
  };
}

/** Such as SOAP's `<wsse:Password Type="...">`. */
function findElementsWithAttributes(
  text: string,
  judge: (name: string) => Secrecy,
  report: Parameters<Finder>[1],
): void {
  for (const { index, 0: tag, 1: name = '', 2: value = '' } of text.matchAll(ELEMENT_WITH_ATTRIBUTES)) {
    const isSecret = judge(name) === 'whole' || judge(name) === 'scalar';
    if (isSecret && !isHarmless(name, value.trim())) report(index + tag.length, index + tag.length + value.length);
  }
}

interface Place {
  readonly text: string;
  readonly name: string;
  /** Where the value begins. */
  readonly from: number;
  /** The character before the name. */
  readonly before: string;
  readonly nameIsQuoted: boolean;
}

function isProse({ text, name, from, before }: Place, spaced: boolean): boolean {
  // A part of an ARN or a path, such as `:secret:name`.
  if (!spaced) return before === ':' || before === '/';
  if (matchAt(SCHEME, text, from) && HAS_PARAMETERS.test(name)) return false;
  return Boolean(matchAt(SENTENCE, text, from) ?? (USUAL_IN_PROSE.test(name) && matchAt(PLAIN_WORD, text, from)));
}

function elementText({ text, from, before }: Place): [number, number] {
  const holdsElements = text[from] === '<' && !text.startsWith('<![CDATA[', from);
  if (holdsElements || (before !== '<' && before !== ':')) return [from, from];
  const end = from + text.slice(from, from + LONGEST_ELEMENT).indexOf('</');
  // With no closing tag it is a placeholder, as in "usage: login <password>".
  return [from, Math.max(from, end)];
}

function valueAt({ text, name, from, before, nameIsQuoted }: Place, isAssigned: boolean): [number, number] {
  const opener = text[from];
  if (opener === '"' || opener === "'") {
    const closesOuterString = !nameIsQuoted && /^(?:[\s,}\]]|$)/.test(text.slice(from + 1, from + 2));
    return closesOuterString ? [from, from] : [from + 1, closingQuote(text, from)];
  }
  if (matchAt(PYTHON_STRING, text, from)) return [from + 2, closingQuote(text, from + 1)];
  // An escaped quote opens a value that the unescaped text will show.
  if (opener === '\\' && /^\\+["']/.test(text.slice(from, from + 8))) return [from, from];
  if (opener === '{' || opener === '[') return [from, afterBrackets(text, from)];
  const setting = before === ';' && !HAS_PARAMETERS.test(name) ? matchAt(UP_TO_NEXT_SETTING, text, from) : null;
  if (setting) return [from, from + setting[0].length];
  const wordAt = from + (matchAt(SCHEME, text, from)?.[0].length ?? 0);
  const quoted = wordAt > from ? matchAt(QUOTED_PARAMETER, text, wordAt) : null;
  const ending = before === '?' || before === '&' ? END_IN_QUERY : END_OF_WORD;
  const end = quoted ? wordAt + quoted[0].length : (matchAt(ending, text, wordAt)?.index ?? text.length);
  if (!HAS_PARAMETERS.test(name)) return [from, end];
  // In a map of headers, `{Cookie=a=1; b=2, Host=h}`, a comma starts the next header.
  const endsAtComma = isAssigned && !/set-?cookie|cookies/i.test(name) && !matchAt(SCHEME_WITH_COMMAS, text, from);
  return [from, end + (matchAt(endsAtComma ? MORE_BEFORE_COMMA : MORE_PARAMETERS, text, end)?.[0].length ?? 0)];
}

function closingQuote(text: string, opening: number): number {
  let at = opening + 1;
  while (at < text.length && text[at] !== text[opening]) at += text[at] === '\\' ? 2 : 1;
  return Math.min(at, text.length);
}

function afterBrackets(text: string, opening: number): number {
  for (let at = opening, depth = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '\\') at++;
    else if (character === '"') at = closingQuote(text, at);
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
  return text.length;
}

export function matchAt(form: RegExp, text: string, at: number): RegExpExecArray | null {
  form.lastIndex = at;
  return form.exec(text);
}
