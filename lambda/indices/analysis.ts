/** How text is cut into terms. The patterns are Lucene's: they compile to an automaton and take the longest match. */

// Scripts that put no spaces between words (Thai, Lao, Myanmar, Khmer, kana, Han) and Hangul, which joins particles
// to them. Each character is a term, and a quoted search finds a run of them.
const UNSPACED = '\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f';
const ASTRAL = '\u{10000}-\u{10ffff}';
const LETTERS = 'a-zA-Z0-9_\u00c0-\u0dff\u0f00-\u0fff\u10a0-\u177f\u1800-\u1fff\uff10-\uff19\uff21-\uff3a\uff41-\uff5a';
const SEPARATORS = '\u0001- \\"\'=,;&?()\\[\\]{}<>\u00a0\u3000-\u303f\uff0c';

/** A dot ends a word, so that a class is found without its package, but not a number, an IP address or a version. */
const WORD = `[${LETTERS}]+|[0-9]+(\\.[0-9]+)+|[${UNSPACED}${ASTRAL}]`;
/** An id, a path or an address stays whole. A full stop or colon that ends it is the sentence's. */
const VALUE = `[^${SEPARATORS}${UNSPACED}]*[^${SEPARATORS}${UNSPACED}.:!]|[${UNSPACED}]`;

// A term of over 32,766 bytes would have its document refused.
const filter = ['term_limit', 'lowercase'];

export const ANALYSIS: object = {
  tokenizer: { words: { type: 'simple_pattern', pattern: WORD }, values: { type: 'simple_pattern', pattern: VALUE } },
  filter: { term_limit: { type: 'truncate', length: 255 } },
  analyzer: {
    default: { type: 'custom', tokenizer: 'words', filter },
    values: { type: 'custom', tokenizer: 'values', filter },
  },
};
