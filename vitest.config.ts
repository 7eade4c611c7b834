import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const source = fileURLToPath(new URL('src', import.meta.url));

export default defineConfig({
  resolve: { alias: [{ find: /^workspace-security-sdk(\/\w+)?$/, replacement: `${source}$1/index.ts` }] },
  test: {
    include: ['test/**/*.test.ts'],
    testTimeout: 60_000,
    // Much of the suite waits on sockets and timers.
    maxWorkers: 4,
    typecheck: { enabled: true, include: ['test/*.test-d.ts'], tsconfig: 'test/tsconfig.json' },
    coverage: { include: ['src'] },
  },
});
