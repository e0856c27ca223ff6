import { defineConfig } from 'vitest/config';
import { confineToLoopback } from './test/rig/environment.ts';

// Here rather than in a setup file, so that every test process and all that it starts inherit it.
confineToLoopback();

// Only there to end a hang: benchmarks, not tests, judge time.
const patience = { testTimeout: 180_000, hookTimeout: 360_000 };
const withoutCluster = ['test/{unit,stack}/**/*.test.ts'];

export default defineConfig({
  test: {
    maxWorkers: '100%',
    projects: [
      { test: { ...patience, name: 'offline', include: withoutCluster } },
      {
        test: {
          ...patience,
          name: 'cluster',
          include: ['test/**/*.test.ts'],
          exclude: withoutCluster,
          globalSetup: 'test/rig/global-setup.ts',
        },
      },
    ],
  },
});
