import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Plugin } from 'esbuild';
import { defineConfig } from 'tsup';

// The ESM build loads every dependency. The CommonJS build cannot load these, so it holds a copy of them.
const ESM_ONLY = ['ky', 'p-retry', 'is-network-error', 'p-map', 'jose', 'escape-goat'];

// Both builds hold a copy of this, since Node cannot load its ES module and bundlers cannot follow its other file.
const JSON_PARSER = 'jsonc-parser';

const importsOf = (names: string[]): RegExp => new RegExp(`^(${names.join('|')})(/|$)`);

// ky and jose use these as they load, and Jest's jsdom lacks them.
const TEXT_CODERS = `const { TextEncoder, TextDecoder } = globalThis.TextEncoder ? globalThis : require('node:util');`;

// In the CommonJS build, each of these is reached through a file of src/platform that loads it late.
const LOADED_LATE = ['msw', 'jschardet'];

const dependencies: Plugin = {
  name: 'dependencies',
  setup({ initialOptions, onResolve }) {
    const isCommonJs = initialOptions.define?.TSUP_FORMAT === '"cjs"';
    onResolve({ filter: importsOf(ESM_ONLY) }, ({ path }) =>
      isCommonJs ? undefined : { path, external: true },
    );
    onResolve({ filter: importsOf([JSON_PARSER]) }, () => ({
      path: resolve(`node_modules/${JSON_PARSER}/lib/esm/main.js`),
    }));
    onResolve({ filter: importsOf(LOADED_LATE) }, ({ path, kind }) =>
      isCommonJs && kind !== 'require-call'
        ? { path: resolve(`src/platform/late-${path}.cjs`) }
        : { path, external: true },
    );
    // The command's --mock must run where msw is not installed, and only the CommonJS mock loads it late.
    onResolve({ filter: /^(\.\.\/)+testing\/index\.js$/ }, () => ({ path: './testing.cjs', external: true }));
  },
};

function licenceOf(name: string): string {
  const folder = `node_modules/${name}`;
  const { version, license, author } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
  const text = file
    ? readFileSync(`${folder}/${file}`, 'utf8').trim()
    : `By ${author}, under the ${license} licence. The package has no licence file.`;
  return `## ${name} ${version}\n\n${text}\n`;
}

const LIBRARY = {
  index: 'src/index.ts',
  msp: 'src/msp/index.ts',
  webhooks: 'src/webhooks/index.ts',
  diagnostics: 'src/diagnostics/index.ts',
  stores: 'src/stores/index.ts',
  testing: 'src/testing/index.ts',
};

/**
 * Writes the library's declarations, and gives those of its entries for tsup to bundle. Given the source, tsup would
 * start a compiler for each entry, which takes three times as long.
 */
function emitDeclarations(): Record<string, string> {
  const tsc = ['node_modules/typescript/bin/tsc', '--project', 'tsconfig.declarations.json'];
  execFileSync(process.execPath, tsc, { stdio: 'inherit' });
  return Object.fromEntries(
    Object.entries(LIBRARY).map(([name, file]) => [name, file.replace(/^src(.+)ts$/, '.declarations$1d.ts')]),
  );
}

export default defineConfig(({ dts }) => ({
  entry: { ...LIBRARY, cli: 'src/cli/main.ts' },
  // tsup splits the ESM build, so that its entries share one copy of the client and the errors.
  format: ['esm', 'cjs'],
  target: 'es2022',
  clean: true,
  // Deno and workerd need the prefix.
  removeNodeProtocol: false,
  // Left to the plugin, which decides for each format.
  noExternal: [importsOf([...ESM_ONLY, ...LOADED_LATE, JSON_PARSER])],
  esbuildPlugins: [dependencies],
  esbuildOptions(options, { format }) {
    if (format !== 'cjs') return;
    // The command is only run, so one format is enough.
    options.entryPoints = LIBRARY;
    options.banner = { js: `'use strict';\n${TEXT_CODERS}` };
    // Jest refuses import() in CommonJS, so it becomes require().
    options.supported = { 'dynamic-import': false };
  },
  dts: dts !== false && { entry: emitDeclarations(), compilerOptions: { ignoreDeprecations: '6.0' } },
  async onSuccess() {
    const notices = ['# Code copied into the builds\n', ...[...ESM_ONLY, JSON_PARSER].map(licenceOf)];
    writeFileSync('dist/THIRD-PARTY-NOTICES.md', notices.join('\n'));
  },
}));
