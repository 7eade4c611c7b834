// What a bulk job's record costs, and whether ten times the work takes ten times the time and memory.
import { mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pMap from 'p-map';
import { runBulk } from '../dist/msp.js';
import { fileStore } from '../dist/stores.js';
import { newClient } from './clients.js';
import { expectCount, here, inChild, interleave, show, target, timed } from './harness.js';

async function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), 'bench-bulk-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, maxRetries: 3 });
  }
}

/** Linear is 10 and quadratic is 100. `heldMb` is the live heap as the last item ends. */
async function showGrowth(title, job, rounds, sizes) {
  const results = await interleave(rounds, sizes, (size) =>
    inFolder((folder) => {
      const { count, ...figures } = inChild('--expose-gc', here('bulk-worker.js'), job, String(size), folder);
      expectCount(count, size);
      return figures;
    }),
  );
  show(title, results);
  const [small, large] = Object.values(results);
  for (const figure of Object.keys(small))
    target(
      `${figure} for ten times the work (at most 13 times)`,
      large[figure] / small[figure],
      (x) => x <= 13,
    );
}

/** On fileStore it mostly measures the disk, so that is run only with BENCH_FILES=1. */
export async function bulkScale() {
  const sizes = { '10,000': 10_000, '100,000': 100_000 };
  await showGrowth('runBulk on a store in memory, by items', 'bulk', 1, sizes);
  if (process.env.BENCH_FILES) await showGrowth('runBulk on fileStore, by items', 'bulkOnFiles', 1, sizes);
}

export const listAcrossScale = () =>
  showGrowth('listAcross, by customers of 25 devices', 'list', 3, { 400: 400, '4,000': 4000 });

export async function bulkRecordCost() {
  const items = Array.from({ length: 1600 }, (_, n) => `device-${n}`);
  const contenders = {
    'no record': (run) => pMap(items, (code) => run(code), { concurrency: 16 }),
    'runBulk on fileStore': (run, folder) =>
      runBulk({ name: 'scan', store: fileStore(folder), items, key: String, run }),
  };
  const results = await interleave(3, contenders, (job) =>
    inFolder(async (folder) => {
      const { devices } = newClient();
      const scan = (code, options) =>
        devices.performAction(code, { action: 'malwareScan', value: 'start' }, options);
      const { ms, requests } = await timed({ latencyMs: 50 }, async () => void (await job(scan, folder)));
      expectCount(requests, items.length);
      const blocks = readdirSync(folder, { recursive: true }).map(
        (name) => statSync(join(folder, name)).blocks,
      );
      return { ms, bytesEach: (512 * blocks.reduce((sum, count) => sum + count, 0)) / items.length };
    }),
  );
  show('1,600 device actions at 50 ms a reply', results);
  const [bare, recorded] = Object.values(results);
  target('times as long with the record (at most 1.25)', recorded.ms / bare.ms, (x) => x <= 1.25);
  target('bytes of the disk for each record (under 300)', recorded.bytesEach, (x) => x < 300);
}
