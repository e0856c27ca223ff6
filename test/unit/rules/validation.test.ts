import { describe, expect, it } from 'vitest';
import { parseConfig } from '../../../lambda/config/load.ts';

describe('a bad rule is refused with its key and the reason', () => {
  it.each([
    [{ grok: '%{NUMBR:a}' }, /rules\[0\]\.grok .*no pattern is named NUMBR/],
    [{ grok: '%{INT:a:date}' }, /unknown type date/],
    [{ grok: '%{INT:a' }, /not closed/],
    [{ grok: '%{INT}' }, /captures nothing/],
    [{ grok: { patterns: '%{A:a}', definitions: { A: '%{B}', B: 'x%{A}' } } }, /grok\.patterns .*A refers to itself/],
    [{ grok: ['%{INT:a}', '(?<a>b)(?!c)'] }, /grok\[1\] .*lookahead/],
    [{ regex: '(?<cloud.account.id>\\d+)' }, /says where an event came from/],
    [{ multiline: '[' }, /multiline .*missing closing \]/],
    [{ match: { logGroup: { matches: '(a)\\1' } } }, /logGroup\.matches .*back-references/],
    [{ match: { logGroup: [] } }, /logGroup .*at least one/],
    [{ match: { logGroup: null }, drop: true }, /logGroup is empty/],
    [{ match: null, drop: true }, /match is empty/],
    [{ match: { loggroup: 'a' } }, /did you mean logGroup/],
    [{ match: { fields: { a: { contain: 'x' } } } }, /did you mean contains/],
    [{ match: { fields: { a: { matches: '(' } } } }, /fields\.a\.matches .*missing closing/],
    [{ match: { fields: { 'log.level': { gte: 3 } } } }, /levels are names/],
    [{ match: { fields: { a: 1 } }, format: 'json' }, /format .*without match\.fields/],
    [{ format: 'xml' }, /format .*use .*alb or/],
    [{ time: { zone: 'Mars/Base' } }, /IANA zone/],
    [{ time: { format: 'dd/MM/yyyy' } }, /name the field/],
    [{ time: { field: 'a', format: 'yyyy-mm-dd HH:mm' } }, /minute twice/],
    [{ time: { field: 'a', format: 'yyyy-MM-dd hh:mm' } }, /12-hour clock/],
    [{ set: { 'aws.s3.object.key': 'x' } }, /says where an event came from/],
    [{ rename: { a: 'labels.team' } }, /says where an event came from/],
    [{ remove: '@timestamp' }, /every event needs/],
    [{ project: '{taem}', match: { logGroup: '/{team}' } }, /names no part \{taem\}/],
    [{ sample: 10 }, /sample .*from 0 to 1/],
    [{ redact: {} }, /give fields, patterns or presets/],
    [{ redact: { presets: ['phone'] } }, /use email or card/],
    [{ redact: { fields: 'a', with: 'hash' } }, /set redaction\.hashKeySecret/],
  ])('%j', (rule, reason) => {
    expect(() => parseConfig({ rules: [{ name: 'a', ...rule }] })).toThrow(reason);
  });

  it('two rules of one name', () => {
    expect(() => parseConfig({ rules: [{ name: 'a' }, { name: 'a' }] })).toThrow(/rules\[1\]\.name .*another rule/);
  });
});
