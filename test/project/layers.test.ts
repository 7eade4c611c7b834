import { dirname, join } from 'node:path/posix';
import { expect, test } from 'vitest';
import { filesIn, read } from './files.js';

/** Each source file, with the source files that it imports: for their types or late, too. */
const IMPORTS = new Map(
  filesIn('src', '.ts').map((from) => [
    from,
    [...read(from).matchAll(/(?:from |import[ (])\s*'(\.[^']+)\.js'/g)].map(([, to]) =>
      join(dirname(from), `${to}.ts`),
    ),
  ]),
);

const LAYERS = [
  /^src\/(errors|schema|state|async|platform|names|table|dates)\/|^src\/regions\./,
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
  cli: [/^src\/(\w+\/)?index\.ts$/, /^src\/paging\//],
  msp: [/^src\/index\.ts$/],
  diagnostics: [/^src\/index\.ts$/],
  stores: [/^src\/limit\//],
  webhooks: [],
  testing: [],
};

function mayImport(from, to) {
  if (layerOf(from) < 0 || layerOf(to) > layerOf(from)) return false;
  const folder = from.split('/')[1];
  if (!(folder in ALLOWED) || layerOf(to) === 0 || to.startsWith(`src/${folder}/`)) return true;
  return ALLOWED[folder].some((pattern) => pattern.test(to));
}

test('imports point down the layout', () => {
  const imports = [...IMPORTS].flatMap(([from, targets]) => targets.map((to) => ({ from, to })));
  expect(imports.length).toBeGreaterThan(100);
  expect(imports.filter(({ from, to }) => !mayImport(from, to))).toEqual([]);
});

test('imports form no cycle, not even of types', () => {
  const cycles = [];
  const done = new Set();
  function visit(file, trail) {
    if (trail.includes(file)) cycles.push([...trail.slice(trail.indexOf(file)), file].join(' > '));
    else if (!done.has(file)) {
      for (const next of IMPORTS.get(file) ?? []) visit(next, [...trail, file]);
      done.add(file);
    }
  }
  for (const file of IMPORTS.keys()) visit(file, []);
  expect(cycles).toEqual([]);
});
