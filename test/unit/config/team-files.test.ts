import { expect, test } from 'vitest';
import { loadConfigFile } from '../../../lambda/config/load.ts';
import { errorsIn, writeConfig } from './config-files.ts';

const rule = (name: string) => `  - name: ${name}\n    match: {logGroup: /${name}}\n    project: ${name}\n`;

test("team files add rules in the order of their names, after the main file's, and add projects", () => {
  const path = writeConfig(`include: [teams/*.yaml, teams/a.yaml, '*.yaml']\nrules:\n${rule('main')}`, {
    'teams/b.yaml': `rules:\n${rule('b')}projects:\n  b: {retention: 30d}\n`,
    'teams/a.yaml': `rules:\n${rule('a')}projects:\n  a: {retention: 7d}\n`,
  });
  const { config, input } = loadConfigFile(path);
  expect(config.rules.map(({ name }) => name)).toEqual(['main', 'a', 'b']);
  expect(input).toMatchObject({ projects: { a: { retention: '7d' }, b: { retention: '30d' } } });
  expect(input).not.toHaveProperty('include');
});

test('an error points at the file and line where it was written', () => {
  const errors = errorsIn('include: teams/*.yaml\nname: Logs\n', {
    'teams/a.yaml': `rules:\n${rule('a')}projects:\n  shop: {}\n`,
    'teams/b.yaml': `rules:\n${rule('b')}    dorp: true\nprojects:\n  shop: {}\ndestination: {}\n`,
    'teams/c.yaml': '\nrules: [\n',
  });
  expect(errors).toEqual([
    expect.stringMatching(/^logferry.yaml:2: name is "Logs"/),
    'teams/b.yaml:5: rules[0].dorp: unknown key: did you mean drop?',
    'teams/b.yaml:7: projects.shop: it clashes with teams/a.yaml:6',
    'teams/b.yaml:8: destination: unknown key: use rules, alerts, projects',
    expect.stringMatching(/^teams\/c.yaml:3: /),
  ]);
});

test('an include that finds nothing is an error', () => {
  expect(errorsIn('include:\n  - taems/*.yaml\n  - missing.yaml\n')).toEqual([
    expect.stringMatching(/^cannot read missing.yaml/),
    expect.stringMatching(/^logferry.yaml:2: include\[0\] is "taems\/\*.yaml": no file matches/),
  ]);
});
