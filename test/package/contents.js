// What the tarball holds.
import assert from 'node:assert';
import { existsSync } from 'node:fs';
import { posix } from 'node:path';
import { installedPath, readInstalled, step } from './support.js';

const OF_THE_COMMAND = [
  '@bomb.sh/tab',
  'cli-progress',
  'commander',
  'dotenv',
  'env-paths',
  'string-width',
  'undici',
];

/** `folder` has the package installed, and `paths` are its files. */
export async function checkContents(folder, paths) {
  const installed = (path) => readInstalled(folder, path);

  await step('the tarball holds only what users need', () => {
    const needed =
      /^(package\.json|(README|CHANGELOG|CONTRIBUTING)\.md|LICENSE|docs\/[\w-]+\.(md|png|txt)|dist\/[\w.-]+\.(c?js|d\.c?ts|md)|examples\/.+)$/;
    assert.deepEqual(
      paths.filter((path) => !needed.test(path)),
      [],
    );
  });

  await step('every relative link in the packed manual resolves', () => {
    const withoutCode = (page) => installed(page).replace(/^```.*?^```/gms, '');
    const anchorsOf = (page) =>
      [...withoutCode(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
    const links = paths
      .filter((path) => /^([A-Z]+|docs\/.*)\.md$/.test(path))
      .flatMap((page) =>
        [...withoutCode(page).matchAll(/\]\((?![a-z]+:)([^)#]*)#?([^)]*)\)/g)].map(
          ([link, file, anchor]) => ({
            name: `${page}: ${link.slice(2, -1)}`,
            target: file ? posix.join(posix.dirname(page), file) : page,
            anchor,
          }),
        ),
      );
    const dead = links.filter(
      ({ target, anchor }) =>
        !existsSync(installedPath(folder, target)) ||
        (anchor && target.endsWith('.md') && !anchorsOf(target).includes(anchor)),
    );
    assert(links.length > 20);
    assert.deepEqual(
      dead.map(({ name }) => name),
      [],
    );
  });

  /** The packages whose code is in the files with this ending. */
  function copiedInto(ending) {
    const code = paths
      .filter((path) => path.startsWith('dist/') && path.endsWith(ending))
      .map(installed)
      .join('\n');
    const names = [...code.matchAll(/^\/\/ .*node_modules\/((?:@[^/]+\/)?[^/]+)/gm)].map(([, name]) => name);
    return [...new Set(names)].sort();
  }

  await step(
    'each build copies only the dependencies that it cannot load, each with its licence notice',
    () => {
      const noticed = [...installed('dist/THIRD-PARTY-NOTICES.md').matchAll(/^## (\S+) \d/gm)].map(
        ([, name]) => name,
      );
      assert.deepEqual(copiedInto('.js'), ['jsonc-parser']);
      assert.deepEqual(copiedInto('.cjs'), [
        'escape-goat',
        'is-network-error',
        'jose',
        'jsonc-parser',
        'ky',
        'p-map',
        'p-retry',
      ]);
      assert.deepEqual(copiedInto('.cjs'), noticed.sort());
    },
  );

  /** The files and packages that importing an ESM file loads at once. */
  function loadedBy(path, found = new Set()) {
    for (const [, name] of installed(path).matchAll(
      /^(?:import|(?:import .*|export .*|\}) from) "(.+)";$/gm,
    )) {
      const target = name.startsWith('.') ? posix.join('dist', name) : name;
      if (!found.has(target) && found.add(target) && target !== name) loadedBy(target, found);
    }
    return [...found];
  }

  await step('each ESM entry loads only the packages that it needs, and there is one client', () => {
    const packagesOf = (entry) => {
      const names = loadedBy(`dist/${entry}.js`).map((name) => name.match(/^(@[^/]+\/)?[^/]+/)[0]);
      return [...new Set(names)].filter((name) => name !== 'dist').sort();
    };
    assert.deepEqual(packagesOf('index'), ['ky', 'p-retry', 'zod']);
    assert.deepEqual(packagesOf('webhooks'), ['zod']);
    assert.deepEqual(
      packagesOf('msp').filter((name) => /^(node:|msw|escape-goat|fflate|.*-excel-)/.test(name)),
      [],
    );
    for (const entry of ['msp', 'stores', 'testing', 'diagnostics']) {
      assert.deepEqual(
        packagesOf(entry).filter((name) => OF_THE_COMMAND.includes(name)),
        [],
      );
    }
    assert(packagesOf('cli').includes('commander'));
    const clients = paths.filter(
      (path) => /^dist.*\.js$/.test(path) && /\bSecurityApiClient = class/.test(installed(path)),
    );
    assert.equal(clients.length, 1);
  });

  await step('the library holds none of the command', () => {
    const holdsCommand = (path) => path.startsWith('dist/') && installed(path).includes('\n// src/cli/');
    const library = ['index', 'msp', 'webhooks', 'stores', 'testing', 'diagnostics'].flatMap((entry) => [
      `dist/${entry}.cjs`,
      `dist/${entry}.js`,
      ...loadedBy(`dist/${entry}.js`),
    ]);
    assert(holdsCommand('dist/cli.js'));
    assert.deepEqual(library.filter(holdsCommand), []);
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
      assert(new RegExp(`\\*/\\s+${field}\\??: `).test(declarations), `${field} has no doc comment`);
    }
  });
}
