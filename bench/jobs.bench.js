// Whole jobs, where the time goes to round trips.
import { CLIENTS, newClient } from './clients.js';
import { expectCount, interleave, show, target, timed } from './harness.js';
import { CONCURRENCY, runAll } from './pool.js';

const latencyMs = 50;

async function count(records) {
  let seen = 0;
  for await (const _ of records) seen++;
  return seen;
}

export async function walk() {
  const records = 50_000;
  // Untimed and with no latency, so that neither the server nor a contender is measured cold.
  for (const make of Object.values(CLIENTS))
    await timed({ records }, async () => void (await count(make().users('root'))));
  const results = await interleave(1, CLIENTS, (make) =>
    timed({ records, latencyMs }, async () => {
      let seen = 0;
      for await (const { id } of make().users('root')) expectCount(Number.parseInt(id, 16), seen++);
      expectCount(seen, records);
    }),
  );
  show('for await over 50,000 users, in order', results);
  const { ours, ...peers } = results;
  target(
    'times faster than the fastest peer (at least 5)',
    Math.min(...Object.values(peers).map(({ ms }) => ms)) / ours.ms,
    (x) => x >= 5,
  );
  target(
    'percent more requests (at most 25)',
    100 * (ours.requests / peers.fetch.requests - 1),
    (x) => x <= 25,
  );

  const uses = {
    'leaving in the first page': async (list) => {
      for await (const { id } of list) if (Number.parseInt(id, 16) === 499) break;
    },
    'first()': (list) => list.first(),
    'count()': (list) => list.count(),
  };
  for (const [name, use] of Object.entries(uses)) {
    const { requests } = await timed({ records, latencyMs }, async () => {
      await use(newClient().users.list());
      // Time for a stray read ahead to arrive.
      await new Promise((resolve) => setTimeout(resolve, 200));
    });
    target(`requests for ${name} (1)`, requests, (x) => x === 1);
  }
}

export async function customers() {
  const records = 40;
  const results = await interleave(3, CLIENTS, (make) =>
    timed({ records, latencyMs }, async () => {
      const client = make();
      await runAll(client, 1000, async (n) =>
        expectCount(await count(client[n % 2 ? 'devices' : 'users'](`w${n >> 1}`)), records),
      );
    }),
  );
  show('Users and devices of 500 customers, 40 of each', results);
  const { ms, requests, tokens } = results.ours;
  target(
    'times requests × latency ÷ concurrency (at most 1.2)',
    ms / ((requests * latencyMs) / CONCURRENCY),
    (x) => x <= 1.2,
  );
  target('tokens (1)', tokens, (x) => x === 1);
}
