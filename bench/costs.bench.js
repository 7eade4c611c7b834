// What one call, one page and one import cost.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import { CLIENTS, newClient } from './clients.js';
import { baseUrl, here, inChild, interleave, serve, show, target } from './harness.js';

async function repeat(count, work) {
  for (let n = 0; n < count; n++) await work();
}

export async function cpu() {
  await serve({});
  // A process each, so that none pays for another's garbage or spoils its optimized code.
  const workers = Object.fromEntries(
    Object.keys(CLIENTS).map((name) => [name, fork(here('cpu-worker.js'), [name])]),
  );
  const measure = async (worker, calls) => worker.send(calls) && (await once(worker, 'message'))[0];
  for (const worker of Object.values(workers)) await measure(worker, 5000);
  const results = await interleave(21, workers, (worker) => measure(worker, 1000));
  for (const worker of Object.values(workers)) worker.kill();
  show('CPU for one small GET', results);
  target('times bare ky (at most 1.2)', results.ours.microseconds / results.ky.microseconds, (x) => x <= 1.2);
}

export async function decode() {
  await serve({ records: 500 });
  const textOf = async (page) => (await fetch(`${baseUrl}/v1/users?page=${page}&pageSize=500`)).text();
  const [full, empty] = [await textOf(0), await textOf(1)];
  const pageFrom = (text) => {
    const bytes = Buffer.from(text);
    const body = () => new ReadableStream({ start: (stream) => stream.enqueue(bytes) ?? stream.close() });
    const list = newClient({
      clientId: undefined,
      clientSecret: undefined,
      accessToken: 't',
      fetch: async () => new Response(body()),
    }).users.list();
    return () => list.page(0);
  };
  const contenders = {
    'JSON.parse': () => JSON.parse(full),
    'page(), 500 records': pageFrom(full),
    'page(), empty': pageFrom(empty),
  };
  const results = await interleave(31, contenders, async (work) => {
    const start = performance.now();
    await repeat(200, work);
    return { microseconds: (performance.now() - start) * 5 };
  });
  show('Decoding and validating a page, from bytes in memory', results);
  const [parse, whole, overhead] = Object.values(results).map(({ microseconds }) => microseconds);
  target('times JSON.parse, less the empty call (at most 2)', (whole - overhead) / parse, (x) => x <= 2);
}

export async function start() {
  const builds = {
    ours: "new (await import('../dist/index.js')).SecurityApiClient({ region: 'us', clientId: 'a', clientSecret: 'b' })",
    stripe: "new (await import('stripe')).default('sk_test_bench')",
    openai: "new (await import('openai')).default({ apiKey: 'bench' })",
  };
  const results = await interleave(21, builds, (code) =>
    inChild(
      '--input-type=module',
      '-e',
      `const t = performance.now(); ${code}; console.log(JSON.stringify({ ms: performance.now() - t }))`,
    ),
  );
  show('Cold import, up to a built client', results);
  target('times stripe (at most 1)', results.ours.ms / results.stripe.ms, (x) => x <= 1);
}

export async function size() {
  const entries = { ours: '../dist/index.js', stripe: 'stripe', openai: 'openai' };
  const results = await interleave(1, entries, (entry) => {
    const stdin = { contents: `export * as all from '${entry}'`, resolveDir: here('.') };
    const [{ contents, text }] = buildSync({
      stdin,
      bundle: true,
      minify: true,
      format: 'esm',
      write: false,
      logLevel: 'error',
    }).outputFiles;
    return {
      kB: gzipSync(contents).length / 1000,
      'msw or CSV': Number(/\bmsw\b|papaparse|BAD_DELIMITERS/i.test(text)),
    };
  });
  show('Bundled, minified and gzipped', results);
  target('kB, with no msw or CSV code', results.ours.kB, () => !results.ours['msw or CSV']);
}
