import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path/posix';
import { expect, test } from 'vitest';
import { COMPOSED, operations } from '../support/operations.js';
import { PAGES, read } from './files.js';

test('the table of operations has each one, with its request and method', () => {
  const rows = [...read('docs/operations.md').matchAll(/^\| `([A-Z]+ \S+)` \| (.*?) \|/gm)];
  expect(rows).toHaveLength(operations().length + 1);
  for (const { name, wire } of operations()) {
    const request = wire
      .replace(/\?.*/, '')
      .replace(/\/d1/, '/{enrollmentCode}')
      .replace(/\/[a-z]1(?<!v1)/, '/{id}');
    expect(rows.find((row) => row[1] === request)?.[2], request).toContain(`\`${name}(`);
  }
  for (const name of COMPOSED) expect(read('docs/operations.md')).toContain(`\`${name}(`);
});

test.each(['idempotent', 'unsafe'])('the table of retries lists exactly the %s operations', (safety) => {
  const listed = [
    ...read('docs/errors-and-retries.md').matchAll(new RegExp(`^\\| ${safety} \\| (.*?) \\|`, 'gm')),
  ]
    .flatMap(([, cell]) => cell.match(/\w+\.\w+/g))
    .filter((name) => !COMPOSED.includes(name));
  expect(listed.sort()).toEqual(
    operations(safety)
      .map(({ name }) => name)
      .sort(),
  );
});

test('every link in the manual leads somewhere, and the README leads to every page', () => {
  const linksOf = (page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, target]) => join(dirname(page), target));
  expect(PAGES.flatMap(linksOf).filter((target) => !existsSync(target))).toEqual([]);
  const linked = ['README.md', ...linksOf('README.md')];
  expect(PAGES.filter((page) => !linked.includes(page))).toEqual([]);
});
