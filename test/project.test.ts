import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { COMPOSED, operations } from './support/operations.js';

const read = (path) => readFileSync(path, 'utf8');
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(ending))
    .map((name) => join(folder, name));
const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => join('docs', name)),
];
const ENTRIES = ['src', 'src/msp', 'src/webhooks', 'src/testing', 'src/diagnostics', 'src/stores'];

test('the table of operations has each of the 36, with its request and method', () => {
  const rows = [...read('docs/operations.md').matchAll(/^\| `([A-Z]+ \S+)` \| (.*?) \|/gm)];
  expect(rows).toHaveLength(36);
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
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(PAGES.slice(1)));
});

test('every TypeScript snippet in the manual compiles', async () => {
  const folder = 'test/.snippets';
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  const snippets = PAGES.flatMap((page) =>
    [...read(page).matchAll(/^```(?:ts|typescript)\n(.*?)^```/gms)].map(([, code], n) => [
      `${page.replace(/\W/g, '-')}-${n}`,
      code,
    ]),
  );
  for (const [name, code] of snippets) writeFileSync(join(folder, `${name}.ts`), `${code}\nexport {};`);
  writeFileSync(
    join(folder, 'given.d.ts'),
    "declare const client: import('workspace-security-sdk').SecurityApiClient;",
  );
  writeFileSync(
    join(folder, 'tsconfig.json'),
    JSON.stringify({
      extends: '../../tsconfig.json',
      compilerOptions: { noUnusedLocals: false },
      include: ['*.ts'],
    }),
  );

  const complaints = await new Promise((resolve) => {
    execFile(process.execPath, ['node_modules/typescript/bin/tsc', '-p', folder], (error, stdout) =>
      resolve(error && (stdout || error)),
    );
  });
  rmSync(folder, { recursive: true });
  expect(snippets.length).toBeGreaterThan(10);
  expect(complaints).toBeNull();
});

test('the public exports are those in the checked-in list', async () => {
  const program = ts.createProgram(
    ENTRIES.map((entry) => `${entry}/index.ts`),
    { module: ts.ModuleKind.NodeNext, types: [], noLib: true },
  );
  const checker = program.getTypeChecker();
  const lines = [];
  for (const entry of ENTRIES) {
    const name = entry.replace('src', 'workspace-security-sdk');
    const values = await import(name);
    const symbols = checker.getExportsOfModule(
      checker.getSymbolAtLocation(program.getSourceFile(`${entry}/index.ts`)),
    );
    lines.push(
      name,
      ...symbols.map((symbol) => `  ${symbol.name}${symbol.name in values ? '' : ' (type)'}`).sort(),
    );
  }
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('../docs/exports.txt');
});

test('imports point down the layout', () => {
  const LAYERS = [
    /^src\/(errors|schema|state|async|platform)\/|^src\/regions\./,
    /^src\/(http|auth|limit)\//,
    /^src\/call\//,
    /^src\/paging\//,
    /^src\/resources\//,
    /^src\/config\//,
    /^src\/(index|client)\./,
    /^src\/(testing|webhooks|diagnostics|stores)\//,
    /^src\/msp\//,
    /^src\/cli\//,
  ];
  const layerOf = (path) => LAYERS.findIndex((pattern) => pattern.test(path));
  // Beside its own folder and the lowest layer, each of these may use only what is named here.
  const ALLOWED = {
    cli: /^src\/(\w+\/)?index\.js$/,
    msp: /^src\/index\.js$/,
    diagnostics: /^src\/index\.js$/,
    stores: /^src\/limit\//,
    webhooks: /^$/,
    testing: /^$/,
  };

  const imports = filesIn('src', '.ts').flatMap((from) =>
    [...read(from).matchAll(/(?:from |import\()'(\.[^']+)'/g)].map(([, target]) => ({
      from,
      to: relative('.', join(dirname(from), target)),
    })),
  );
  const wrong = imports.filter(({ from, to }) => {
    const entry = from.split('/')[1];
    if (layerOf(from) < 0 || layerOf(to) > layerOf(from)) return true;
    return entry in ALLOWED && layerOf(to) > 0 && !to.startsWith(`src/${entry}/`) && !ALLOWED[entry].test(to);
  });
  expect(imports.length).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});
