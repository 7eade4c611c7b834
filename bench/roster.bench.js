// Whether a roster of the largest size fits a small heap, in the library and in the command.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expectCount, here, inChild, show } from './harness.js';

const MAX_BYTES = 50_000_000;
const SMALL_HEAP = '--max-old-space-size=512';

// Short lines give the most people, and one Š makes every character of the text take two bytes.
const SHAPES = {
  'a list of addresses': ['Email', (n) => `u${n}@acme.example`],
  'names and statuses': ['Name,Email,Status', (n) => `Š ${n},u${n}@acme.example,Active`],
};

function fill(path, header, lineOf) {
  const bytes = Buffer.alloc(MAX_BYTES);
  let size = bytes.write(`${header}\r\n`);
  let people = 0;
  while (size < MAX_BYTES - 100) size += bytes.write(`${lineOf(people++)}\r\n`, size);
  writeFileSync(path, bytes.subarray(0, size));
  return people;
}

/** Has the command plan the roster for a customer of the mock, who has none of its people. */
function planWithCommand(path) {
  const output = `${path}.txt`;
  const flags = ['--mock', '--customer', 'customer-1', '--output', output];
  const start = performance.now();
  execFileSync(process.execPath, [SMALL_HEAP, here('../dist/cli.js'), 'roster', path, ...flags], {
    stdio: 'ignore',
  });
  const ms = performance.now() - start;
  return { people: readFileSync(output, 'latin1').match(/ planned$/gm).length, ms };
}

export function roster() {
  const folder = mkdtempSync(join(tmpdir(), 'roster-bench-'));
  const path = join(folder, 'roster.csv');
  const results = {};
  try {
    for (const [name, [header, lineOf]] of Object.entries(SHAPES)) {
      const people = fill(path, header, lineOf);
      // The target is that these end: they throw if the heap runs out.
      const runs = {
        parseRoster: inChild(SMALL_HEAP, '--expose-gc', here('roster-worker.js'), path),
        'the command': planWithCommand(path),
      };
      for (const [reader, figures] of Object.entries(runs)) {
        expectCount(figures.people, people);
        results[`${name}, ${reader}`] = figures;
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  show('A roster of 50 MB in a 512 MB heap, one run each', results);
}
