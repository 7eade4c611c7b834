import { expect, test } from 'vitest';
import { filesIn, PAGES, read } from './files.js';

// Nothing is published under the package's name or the command's, so fetching either could run a stranger's code.
const FETCHER =
  /\b(?:npx|bunx|pnpx|(?:npm|pnpm|yarn|bun|deno)(?:\.cmd)? (?:global )?(?:i|install|add|exec|x|dlx|update))/;
const BARE_NAME = /[ =:]["']?workspace-security(?:-sdk)?(?![\w-]|\.\w)/;
const FETCHES_NAME = new RegExp(
  `${FETCHER.source}(?: [^\\s\`;&|]+)*?${BARE_NAME.source}|npm:workspace-security`,
);

test.each([
  ['npx workspace-security-sdk customers', true],
  ['npx --yes workspace-security customers', true],
  ['Run: npm install --global ioredis workspace-security-sdk@latest.', true],
  ['pnpm add workspace-security-sdk', true],
  ["import 'npm:workspace-security-sdk'", true],
  ['npm install --global ./workspace-security-sdk-0.2.0.tgz', false],
  ['npm install git+https://git.example/workspace-security-sdk.git', false],
  ['`npm install ioredis`, and then `workspace-security whoami`', false],
])('"%s" fetches the name: %s', (line, fetches) => {
  expect(FETCHES_NAME.test(line)).toBe(fetches);
});

test('no page, example, help text, message or test of the package fetches it by name', () => {
  const code = [...filesIn('src', '.ts'), ...filesIn('examples', '.ts'), ...filesIn('test/package', '.js')];
  const lines = [
    ...PAGES,
    ...filesIn('.github', '.yml'),
    'CHANGELOG.md',
    'CONTRIBUTING.md',
    'tsup.config.ts',
    ...code,
  ].flatMap((file) =>
    read(file)
      .split('\n')
      .map((line) => `${file}: ${line}`),
  );
  expect(lines.filter((line) => FETCHES_NAME.test(line))).toEqual([]);
});
