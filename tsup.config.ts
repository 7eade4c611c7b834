import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build, type Plugin } from 'esbuild';
import { defineConfig } from 'tsup';

// The ESM build loads every dependency. The CommonJS build cannot load these, so it holds a copy of them.
const ESM_ONLY = ['ky', 'p-retry', 'is-network-error', 'p-map', 'jose'];

// The command's first file holds a copy of these, so that it starts quickly. Its jobs load the installed ones.
const IN_START = ['commander', '@bomb.sh/tab'];

// The CommonJS build loads these at their first use, because loading them fails under Jest. With jsdom, ky
// and jose miss TextEncoder, and jschardet resolves to an ES module. msw requires ES modules.
const LOADED_LATE = ['ky', 'jose', 'jschardet', 'msw'];

const importsOf = (names: string[]): RegExp => new RegExp(`^(${names.join('|')})(/|$)`);

const EXPLAIN_MSW = `
  if (cause.code === 'MODULE_NOT_FOUND')
    throw new Error('mock.handlers needs msw, which was not found. Run: npm install --save-dev msw@2', { cause });
  if (cause.name === 'SyntaxError' || cause.code === 'ERR_REQUIRE_ESM')
    throw new Error('mock.handlers needs msw, which is installed but requires ES modules that cannot be loaded here. Use mock.clientOptions, or the Jest config in workspace-security-sdk/docs/testing.md.', { cause });`;

/** A module with the same exports as `path`, each of which loads `path` when it is first used. */
async function standIn(path: string): Promise<string> {
  const names = Object.keys(await import(path));
  return `let loaded;
    function load() {
      try { return loaded ??= require('${path}'); } catch (cause) { ${path === 'msw' ? EXPLAIN_MSW : ''} throw cause; }
    }
    const late = (name) => new Proxy(function () {}, {
      get: (_, key) => load()[name][key],
      apply: (_, self, args) => Reflect.apply(load()[name], self, args),
      construct: (_, args) => Reflect.construct(load()[name], args),
    });
    ${names.map((name) => `const _${name} = /* @__PURE__ */ late('${name}'); export { _${name} as ${name} };`).join('\n')}`;
}

const dependencies: Plugin = {
  name: 'dependencies',
  setup(build) {
    const isCommonJs = build.initialOptions.define?.TSUP_FORMAT === '"cjs"';
    build.onResolve({ filter: importsOf([...ESM_ONLY, ...LOADED_LATE]) }, ({ path, namespace }) => {
      if (isCommonJs && namespace !== 'late' && importsOf(LOADED_LATE).test(path))
        return { path, namespace: 'late' };
      return isCommonJs && importsOf(ESM_ONLY).test(path) ? undefined : { path, external: true };
    });
    // The command's --mock must run where msw is not installed, and only the CommonJS mock loads it late.
    build.onResolve({ filter: /^(\.\.\/)+testing\/index\.js$/ }, () => ({
      path: './testing.cjs',
      external: true,
    }));
    build.onLoad({ filter: /./, namespace: 'late' }, async ({ path }) => ({
      contents: await standIn(path),
      resolveDir: '.',
    }));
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

/** The command's first file. Of the late imports that it holds, it runs only that of main.ts, which is cli.js. */
const buildStart = () =>
  build({
    entryPoints: ['src/cli/start.ts'],
    outfile: 'dist/start.cjs',
    bundle: true,
    platform: 'node',
    target: 'es2022',
    plugins: [
      {
        name: 'late imports',
        setup: ({ onResolve }) =>
          onResolve({ filter: /./ }, ({ kind }) =>
            kind === 'dynamic-import' ? { path: './cli.js', external: true } : undefined,
          ),
      },
    ],
  });

export default defineConfig(({ dts }) => ({
  entry: { ...LIBRARY, cli: 'src/cli/main.ts' },
  // tsup splits the ESM build, so that its entries share one copy of the client and the errors.
  format: ['esm', 'cjs'],
  target: 'es2022',
  clean: true,
  // Deno and workerd need the prefix.
  removeNodeProtocol: false,
  // Left to the plugin, which decides for each format.
  noExternal: [importsOf([...ESM_ONLY, ...LOADED_LATE])],
  esbuildPlugins: [dependencies],
  esbuildOptions(options, { format }) {
    if (format !== 'cjs') return;
    // The command is only run, so one format is enough.
    options.entryPoints = LIBRARY;
    // Jest refuses import() in CommonJS, so it becomes require().
    options.supported = { 'dynamic-import': false };
  },
  dts: dts !== false && { entry: emitDeclarations(), compilerOptions: { ignoreDeprecations: '6.0' } },
  async onSuccess() {
    await buildStart();
    const notices = ['# Code copied into the CommonJS build\n', ...[...ESM_ONLY, ...IN_START].map(licenceOf)];
    writeFileSync('dist/THIRD-PARTY-NOTICES.md', notices.join('\n'));
  },
}));
