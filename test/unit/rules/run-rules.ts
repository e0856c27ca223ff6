import { valuesAt } from '../../../cli/support/examples.ts';
import { parseConfig } from '../../../lambda/config/load.ts';
import { previewDocuments, textInput } from '../../../lambda/pipeline/preview.ts';
import { compileRules } from '../../../lambda/rules/rule-set.ts';

export const SOURCE_TIME = Date.UTC(2027, 0, 4, 12);

/** Compiles rules, which are given names, and runs lines through the whole pipeline. An object is a line of JSON. */
export function withRules(rules = [], { redaction = {}, hashKey = 'test key' } = {}) {
  const config = parseConfig({
    rules: rules.map((rule, index) => ({ name: `rule${index}`, ...rule })),
    redaction: { hashKeySecret: 'logferry/hash', ...redaction },
  });
  const ruleSet = compileRules(config, hashKey);
  const all = (lines, source = {}) => {
    const text = lines.map((line) => (typeof line === 'string' ? line : JSON.stringify(line))).join('\n');
    return previewDocuments(config, ruleSet, textInput(text, { identity: 'test', ...source }, SOURCE_TIME));
  };
  const one = async (line, source = {}) => {
    const [document] = await all([line], source);
    const get = (path) => {
      const values = valuesAt(document, path);
      return values.length > 1 ? values : values[0];
    };
    return document && { get, json: JSON.stringify(document) };
  };
  return { config, ruleSet, all, one };
}
