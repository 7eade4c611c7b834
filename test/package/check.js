// npm run test:package: packs the package, and uses it from outside the checkout.
import assert from 'node:assert';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bin, install, newConsumer, pinned, root, run, step, withMock } from './support.js';

const folder = newConsumer();
const [{ filename, files }] = JSON.parse(
  await run(root, 'npm', 'pack', '--json', '--pack-destination', folder),
);
const tarball = join(folder, filename);
const paths = files.map(({ path }) => path);
const installed = (path) => readFileSync(join(folder, 'node_modules/workspace-security-sdk', path), 'utf8');
await install(folder, tarball);

await step('the tarball holds only what users need', () => {
  const needed = /^(package\.json|README\.md|LICENSE|docs\/[\w-]+\.md|dist\/[\w-]+\.(c?js|d\.c?ts|md))$/;
  assert.deepEqual(
    paths.filter((path) => !needed.test(path)),
    [],
  );
});

await step('every bundled package has its licence notice', () => {
  const code = paths
    .filter((path) => path.endsWith('js'))
    .map(installed)
    .join('\n');
  const bundled = new Set(
    [...code.matchAll(/^\/\/ node_modules\/((?:@[^/]+\/)?[^/]+)/gm)].map(([, name]) => name),
  );
  const noticed = [...installed('dist/THIRD-PARTY-NOTICES.md').matchAll(/^## (\S+) \d/gm)].map(
    ([, name]) => name,
  );
  assert.deepEqual([...bundled].sort(), noticed.sort());
});

await step('the main entry imports nothing, and /webhooks holds no client', () => {
  assert.doesNotMatch(installed('dist/index.js'), /^import |\bimport\(|\brequire\(/m);
  assert.doesNotMatch(installed('dist/webhooks.js'), /^import |SecurityApiClient|node_modules\/ky/m);
});

await step('the doc comments of options and fields reach the declarations', () => {
  const declarations = paths
    .filter((path) => path.endsWith('.d.ts'))
    .map(installed)
    .join('\n');
  for (const field of [
    'maxConcurrency',
    'prefetch',
    'overCapacityAllowance',
    'unprotectMissing',
    'usageDays',
  ]) {
    assert(new RegExp(`\\*/\\s+${field}: `).test(declarations), `${field} has no doc comment`);
  }
});

await step('it works without msw, and /testing says what to install', async () =>
  withMock(await import('../../dist/testing.js'), (connection) =>
    run(folder, process.execPath, 'without-msw.mjs', connection),
  ),
);

await install(folder, pinned('msw'), pinned('@types/node'));
await step('the main job runs in ESM and CommonJS, and instanceof holds across them', () =>
  run(folder, process.execPath, 'both-formats.mjs'),
);

await step("the README's first example runs", async () => {
  writeFileSync(join(folder, 'readme.mjs'), /```ts\n(.*?)```/s.exec(installed('README.md'))[1]);
  assert.match(await run(folder, process.execPath, 'readme.mjs'), /^Harbor Dental child \d+$/m);
});

copyFileSync(join(folder, 'strict.mts'), join(folder, 'strict.cts'));
for (const [name, options, sources] of [
  ['nodenext', { module: 'nodenext', lib: ['es2022', 'dom'], types: ['node'] }, ['strict.mts', 'strict.cts']],
  [
    'bundler',
    { module: 'preserve', moduleResolution: 'bundler', lib: ['es2022', 'dom'], types: [] },
    ['strict.mts'],
  ],
]) {
  const compilerOptions = {
    ...options,
    strict: true,
    exactOptionalPropertyTypes: true,
    skipLibCheck: false,
    noEmit: true,
  };
  writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: sources }));
  await step(`a strict consumer compiles under ${name}`, () => run(folder, bin('tsc')));
}

await step('publint', () => run(folder, bin('publint'), '--strict', tarball));
await step('attw', () => run(folder, bin('attw'), tarball));
