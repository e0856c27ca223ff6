import { expect, test } from 'vitest';
import { recordsWriteCalls } from '../../../lambda/doctor/trail-selectors.ts';

const advanced = (fields) => ({
  AdvancedEventSelectors: [
    { FieldSelectors: Object.entries(fields).map(([Field, value]) => ({ Field, Equals: [value] })) },
  ],
});

test.each([
  [{ EventSelectors: [{ ReadWriteType: 'WriteOnly', IncludeManagementEvents: true }] }, true],
  [{ EventSelectors: [{ ReadWriteType: 'ReadOnly', IncludeManagementEvents: true }] }, false],
  [{ EventSelectors: [{ ReadWriteType: 'All', IncludeManagementEvents: false }] }, false],
  [advanced({ eventCategory: 'Management' }), true],
  [advanced({ eventCategory: 'Management', readOnly: 'true' }), false],
  [advanced({ eventCategory: 'Data' }), false],
])('a trail with %j sees new log groups: %s', (selectors, sees) => {
  expect(recordsWriteCalls(selectors)).toBe(sees);
});
