import { execFileSync, fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

export const here = (name) => fileURLToPath(new URL(name, import.meta.url));

const child = fork(here('server.js'));
const [port] = await once(child, 'message');
export const baseUrl = `http://127.0.0.1:${port}`;
process.env.BENCH_URL = baseUrl;
export const stopServer = () => child.disconnect();

/** Sets what the server holds and how it behaves, and gives its counts since the last call. */
export async function serve(world) {
  child.send(world);
  return (await once(child, 'message'))[0];
}

/** Times `work` in a fresh world, and adds the server's counts to what it returns. */
export async function timed(world, work) {
  await serve(world);
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, ...result, ...(await serve(world)) };
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Runs each contender once a round, in rotating order, and gives the median of each figure that it returns. */
export async function interleave(rounds, contenders, measure) {
  const entries = Object.entries(contenders);
  const samples = entries.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < entries.length; turn++) {
      const index = (round + turn) % entries.length;
      samples[index].push(await measure(entries[index][1]));
    }
  }
  const medians = (runs) =>
    Object.fromEntries(Object.keys(runs[0]).map((key) => [key, median(runs.map((run) => run[key]))]));
  return Object.fromEntries(entries.map(([name], index) => [name, medians(samples[index])]));
}

export const inChild = (...args) =>
  JSON.parse(
    execFileSync(process.execPath, args, {
      cwd: here('.'),
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'ignore'],
    }),
  );

export function show(title, results) {
  console.log(`\n${title}`);
  const rounded = (figures) =>
    Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, Number(value.toPrecision(4))]));
  console.table(
    Object.fromEntries(Object.entries(results).map(([name, figures]) => [name, rounded(figures)])),
  );
}

export function target(text, value, isMet) {
  console.log(`${isMet(value) ? 'met   ' : 'MISSED'} ${text}: ${Number(value.toPrecision(3))}`);
}

export function expectCount(actual, expected) {
  if (actual !== expected) throw new Error(`A contender got ${actual} records where there are ${expected}.`);
}
