import { fileURLToPath } from 'node:url';
import { defaultExclude, defineConfig, type ViteUserConfig } from 'vitest/config';

const source = fileURLToPath(new URL('src', import.meta.url));

// A file's name says what kind of test it holds.
const PROCESS = 'test/**/*.process.test.ts';
const PROPERTY = 'test/**/*.property.test.ts';
const REDIS = 'test/**/*.redis.test.ts';
const BROWSER = 'test/**/*.browser.test.ts';

// Only a guard against a hang: a busy machine must not fail a test.
const TIMEOUT_MS = 120_000;

const project = (test: ViteUserConfig['test']): ViteUserConfig => ({
  resolve: { alias: [{ find: /^workspace-security-sdk(\/\w+)?$/, replacement: `${source}$1/index.ts` }] },
  test: {
    testTimeout: TIMEOUT_MS,
    hookTimeout: TIMEOUT_MS,
    // Loading the source again for each file would take a third of the time.
    isolate: false,
    restoreMocks: true,
    unstubEnvs: true,
    unstubGlobals: true,
    ...test,
  },
});

const fast = (...leftOut: string[]): ViteUserConfig =>
  project({
    name: 'fast',
    include: ['test/**/*.test.ts'],
    exclude: [...defaultExclude, PROCESS, REDIS, BROWSER, ...leftOut],
  });

/** What `npm test` runs. It needs only Node. */
const DEFAULT = [fast(), project({ name: 'process', include: [PROCESS] })];

const BY_MODE: Record<string, ViteUserConfig[]> = {
  quick: [fast(PROPERTY)],
  redis: [project({ name: 'redis', include: [REDIS], globalSetup: 'test/support/redis-setup.ts' })],
  browser: [project({ name: 'browser', include: [BROWSER] })],
};

export default defineConfig(({ mode }) => ({
  test: {
    projects: BY_MODE[mode] ?? DEFAULT,
    // Much of the suite waits on sockets and timers.
    maxWorkers: 4,
    coverage: { include: ['src'] },
  },
}));
