// Writes a program that exports a value of every type that a user can reach from the package's entries. Under
// `declaration: true`, the compiler then complains of each one that cannot be named.
import ts from 'typescript';

const HELPERS = `declare function inferred<Type>(): Type;
type Field<Type, Key> = Type extends unknown ? (Key extends keyof Type ? Type[Key] : never) : never;
type Result<Type> = Type extends (...args: never) => infer Value ? Value : never;
type Argument<Type, At> = Type extends (...args: infer All) => unknown ? Field<All, At> : never;
type Content<Type> = Type extends string ? never
  : Type extends PromiseLike<infer Value> ? Value
  : Type extends ReadonlyMap<unknown, infer Value> ? Value
  : Type extends Iterable<infer Value> | AsyncIterable<infer Value> ? Value
  : Field<Type, string>;`;

const isOurs = (symbol) =>
  symbol?.declarations?.some((node) =>
    node.getSourceFile().fileName.includes('/workspace-security-sdk/dist/'),
  );

export const importsOf = (entries) =>
  entries.map((entry, n) => `import * as entry${n} from '${entry}';`).join('\n');

/** `file` holds `importsOf(entries)`. */
export function exportingEveryType(file, options) {
  const program = ts.createProgram([file], options);
  const checker = program.getTypeChecker();
  const imports = program.getSourceFile(file).statements;

  // Breadth first, so that each type is reached by its shortest path.
  const paths = new Map();
  const reach = (type, path) => type && !paths.has(type) && paths.set(type, path);
  for (const { moduleSpecifier, importClause } of imports) {
    const entry = importClause.namedBindings.name.text;
    for (const symbol of checker.getExportsOfModule(checker.getSymbolAtLocation(moduleSpecifier))) {
      const target = symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
      const isValue = checker.getTypeAtLocation(importClause.namedBindings.name).getProperty(symbol.name);
      if (isValue) reach(checker.getTypeOfSymbol(target), `typeof ${entry}.${symbol.name}`);
    }
  }
  for (const [whole, path] of paths) {
    for (const type of whole.isUnionOrIntersection() ? whole.types : [whole]) {
      if (!(type.flags & ts.TypeFlags.Object)) continue;
      if (type.objectFlags & ts.ObjectFlags.Reference && !/Zod/.test(type.symbol?.name))
        for (const argument of checker.getTypeArguments(type)) reach(argument, `Content<${path}>`);
      reach(type.getStringIndexType(), `Content<${path}>`);
      for (const property of type.getProperties().filter((each) => isOurs(each) || each.name === 'prototype'))
        if (/^\w+$/.test(property.name))
          reach(checker.getTypeOfSymbol(property), `Field<${path}, '${property.name}'>`);
      for (const signature of isOurs(type.symbol) ? type.getCallSignatures() : []) {
        reach(signature.getReturnType(), `Result<${path}>`);
        for (const [at, parameter] of signature.parameters.entries())
          reach(checker.getTypeOfSymbol(parameter), `Argument<${path}, '${at}'>`);
      }
    }
  }
  const lines = [...paths.values()].map((path, n) => `export const value${n} = inferred<${path}>();`);
  return [...imports.map((each) => each.getText()), HELPERS, ...lines].join('\n');
}
