import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import ts from 'typescript';
import { expect, onTestFinished, test } from 'vitest';
import { compile } from './compile.js';
import { PAGES, read } from './files.js';

// Inside the checkout, so that a snippet finds its packages.
const FOLDER = 'test/.snippets';
const GIVEN = "declare const client: import('workspace-security-sdk').SecurityApiClient;";

function save(name, code) {
  writeFileSync(`${FOLDER}/${name}`, code);
  return `${FOLDER}/${name}`;
}

test('every TypeScript snippet in the manual compiles', () => {
  mkdirSync(FOLDER, { recursive: true });
  onTestFinished(() => rmSync(FOLDER, { recursive: true }));
  const snippets = PAGES.flatMap((page) =>
    [...read(page).matchAll(/^```(?:ts|typescript)\n(.*?)^```/gms)].map(([, code], n) =>
      save(`${page.replace(/\W/g, '-')}-${n}.ts`, `${code}\nexport {};`),
    ),
  );

  const program = compile([save('given.d.ts', GIVEN), ...snippets], { noUnusedLocals: false });
  // Only the snippets: `npm run typecheck` checks the source.
  const complaints = snippets
    .map((path) => program.getSourceFile(path))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]);
  expect(snippets.length).toBeGreaterThan(10);
  expect(ts.formatDiagnostics(complaints, ts.createCompilerHost({}))).toBe('');
});
