// npm run bench [-- name ...]
import { cpus } from 'node:os';
import { stopServer } from './harness.js';

// After the harness, which tells them where the server is.
const all = {
  ...(await import('./costs.js')),
  ...(await import('./jobs.js')),
  ...(await import('./scale.js')),
};
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(all);
try {
  const unknown = names.find((name) => !Object.hasOwn(all, name));
  if (unknown)
    throw new Error(`There is no benchmark ${unknown}. Choose from: ${Object.keys(all).join(', ')}.`);
  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}. Medians of interleaved rounds.`,
  );
  for (const name of names) await all[name]();
} finally {
  stopServer();
}
