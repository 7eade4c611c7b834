import ts from 'typescript';
import { expect, test } from 'vitest';
import { compile } from './compile.js';
import { read } from './files.js';

const ENTRIES = Object.keys(JSON.parse(read('package.json')).exports)
  .filter((path) => path !== './package.json')
  .map((path) => ({
    name: path.replace('.', 'workspace-security-sdk'),
    file: `${path.replace('.', 'src')}/index.ts`,
  }));

const program = compile(ENTRIES.map(({ file }) => file));
const checker = program.getTypeChecker();
const exportsOf = ({ file }) =>
  checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));

test('the public exports are those in the checked-in list', async () => {
  const lines = [];
  for (const entry of ENTRIES) {
    const values = await import(entry.name);
    const names = exportsOf(entry).map(({ name }) => `  ${name}${name in values ? '' : ' (type)'}`);
    lines.push(entry.name, ...names.sort());
  }
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('../../docs/exports.txt');
});

test('an editor shows each public record and option by its name, with no schema inside', () => {
  const show = (type) =>
    checker.typeToString(
      type,
      undefined,
      ts.TypeFormatFlags.NoTruncation | ts.TypeFormatFlags.UseAliasDefinedOutsideCurrentScope,
    );

  const types = ENTRIES.flatMap(exportsOf)
    .map((symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol))
    .filter(({ flags }) => flags & (ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Interface))
    .map((symbol) => ({ name: symbol.name, type: checker.getDeclaredTypeOfSymbol(symbol) }))
    .filter(({ type }) => type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection));
  const unnamed = types.filter(({ name, type }) => !show(type).startsWith(name)).map(({ name }) => name);
  const leaking = types.flatMap(({ name, type }) =>
    type
      .getProperties()
      .filter((field) => /Zod/.test(show(checker.getTypeOfSymbol(field))))
      .map((field) => `${name}.${field.name}`),
  );
  expect(types.length).toBeGreaterThan(80);
  expect({ unnamed, leaking }).toEqual({ unnamed: [], leaking: [] });
});
