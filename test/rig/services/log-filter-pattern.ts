/** CloudWatch's patterns for plain text: terms and quoted phrases, `-` to exclude and `?` for alternatives. */
export function compileFilterPattern(pattern: string): (message: string) => boolean {
  if (/^\s*[{[%]/.test(pattern)) throw new Error(`The rig models only term filter patterns, not ${pattern}`);
  const terms = [...pattern.matchAll(/([-?]?)(?:"([^"]*)"|(\S+))/g)];
  const marked = (mark: string): string[] =>
    terms.filter((term) => term[1] === mark).map(([, , phrase, word]) => phrase ?? word ?? '');
  const [required, excluded, alternatives] = [marked(''), marked('-'), marked('?')];
  return (message) => {
    const found = (term: string): boolean => message.includes(term);
    if (terms.length > 0 && alternatives.length === terms.length) return alternatives.some(found);
    return required.every(found) && !excluded.some(found);
  };
}
