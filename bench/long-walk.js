// Walks a list, and near its end measures the heap and whether early records were let go.
import { SecurityApiClient } from '../dist/index.js';

const [baseUrl, records] = process.argv.slice(2);
const client = new SecurityApiClient({ baseUrl, accessToken: 'bench-token', workspace: 'root' });
const samples = [];
const result = { seen: 0 };
const start = performance.now();

for await (const user of client.users.list()) {
  if (++result.seen % 1000 === 0 && result.seen < records * 0.9) samples.push(new WeakRef(user));
  if (result.seen < records) continue;
  result.ms = performance.now() - start;
  globalThis.gc();
  result.heapMB = process.memoryUsage().heapUsed / 1e6;
  result.percentHeld = (100 * samples.filter((sample) => sample.deref()).length) / samples.length;
}
console.log(JSON.stringify(result));
