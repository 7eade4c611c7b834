// Whether a roster of the largest size fits a small heap.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expectCount, here, inChild, show } from './harness.js';

const MAX_BYTES = 50_000_000;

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

export function roster() {
  const folder = mkdtempSync(join(tmpdir(), 'roster-bench-'));
  const path = join(folder, 'roster.csv');
  const results = {};
  try {
    for (const [name, [header, lineOf]] of Object.entries(SHAPES)) {
      const people = fill(path, header, lineOf);
      // The target is that this ends: it throws if the heap runs out.
      results[name] = inChild('--max-old-space-size=512', '--expose-gc', here('roster-worker.js'), path);
      expectCount(results[name].people, people);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  show('A roster of 50 MB in a 512 MB heap, one run each', results);
}
