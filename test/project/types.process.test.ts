import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import ts from 'typescript';
import { afterAll, expect, test } from 'vitest';
import { compile } from './compile.js';
import { PAGES, read } from './files.js';

// Inside the checkout, so that a snippet finds its packages.
const FOLDER = 'test/.snippets';
const GIVEN = "declare const client: import('workspace-security-sdk').SecurityApiClient;";

function save(name, code) {
  writeFileSync(`${FOLDER}/${name}`, code);
  return `${FOLDER}/${name}`;
}

mkdirSync(FOLDER, { recursive: true });
afterAll(() => rmSync(FOLDER, { recursive: true }));

const snippets = PAGES.flatMap((page) =>
  [...read(page).matchAll(/^```(?:ts|typescript)\n(.*?)^```/gms)].map(([, code], n) =>
    save(`${page.replace(/\W/g, '-')}-${n}.ts`, `${code}\nexport {};`),
  ),
);
const examples = ts.sys.readDirectory('examples', ['.ts']);
const typeTests = ts.sys.readDirectory('test', ['.test-d.ts']);

// One program, asked only about these files: `npm run typecheck` checks the source.
const files = [save('given.d.ts', GIVEN), ...snippets, ...examples, ...typeTests];
const program = compile(files, { noUnusedLocals: false });

test.each([
  ['the TypeScript snippets of the manual', snippets],
  ['the examples', examples],
  ['the type tests', typeTests],
])('%s compile', (_, paths) => {
  const complaints = paths
    .map((path) => program.getSourceFile(path))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  expect(paths.length).toBeGreaterThan(0);
  expect(ts.formatDiagnostics(complaints, ts.createCompilerHost({}))).toBe('');
});
