import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageOf } from '../../support/fake-list.js';
import { seedOr } from '../../support/seed.js';
import { times } from '../../support/setup.js';
import { kept, logService } from './log-service.js';

const amount = fc.oneof(fc.constant(0), fc.nat(5), fc.nat(60), fc.nat(250));

const scenario = fc.record({
  order: fc.constantFrom('oldest', 'newest'),
  /** A low cap makes a short log many pages long. */
  cap: fc.constantFrom(500, 100, 60),
  /** How many records in a row are identical, in turn. */
  twins: fc.array(fc.constantFrom(1, 1, 1, 2, 5), { minLength: 1, maxLength: 5 }),
  runs: fc.array(
    fc.record({
      add: amount,
      expire: amount,
      /** Records that arrive just before each request. */
      during: fc.array(fc.nat(3), { maxLength: 8 }),
      /** The batch after which the run dies, before it can save its checkpoint. */
      crashAt: fc.option(fc.nat(3), { freq: 2 }),
    }),
    { minLength: 1, maxLength: 7 },
  ),
});

function groupByTime(records) {
  const groups = new Map();
  for (const record of records) groups.set(record.time, [...(groups.get(record.time) ?? []), record]);
  return groups;
}

test('across growth, expiry, twins and crashes, every record arrives under one key', async () => {
  const property = fc.asyncProperty(scenario, async ({ order, cap, twins, runs }) => {
    const service = logService({
      order,
      serve: (records, page, size) => pageOf(records, page, Math.min(size, cap)),
    });
    const { log } = service;
    const everything = [];
    const owed = new Set();
    let [time, left] = [0, 0];
    const add = (count) =>
      times(count, () => {
        if (left-- === 0) left = twins[++time % twins.length] - 1;
        log.push({ time });
        everything.push(log.at(-1));
      });

    let mayRepeat = false;
    let isCaughtUp = false;
    for (const { add: added, expire, during, crashAt } of [...runs, { add: 0, expire: 0, during: [] }]) {
      // Twins have one time, so they expire together, and not while more of them may come.
      const oldestKept = log[expire]?.time ?? time;
      while (log[0]?.time < oldestKept) log.shift();
      const survivors = log.filter((record) => owed.has(record));
      // Twins of all that is left could have come at either end, so a repeat of them may be numbered otherwise.
      mayRepeat ||= log[0]?.time === time || new Set(survivors.map((record) => record.time)).size === 1;
      add(added);
      const atStart = [...log];
      const arrivals = [...during];
      service.beforeRead = () => add(arrivals.shift() ?? 0);
      let batches = 0;
      const result = await service.run({
        afterWrite: () => (batches++ === crashAt ? Promise.reject(new Error('crash')) : undefined),
      });

      expect(result.error?.message ?? 'crash').toBe('crash');
      mayRepeat ||= result.lostPlace;
      const isQuiet = during.every((count) => count === 0);
      if (isCaughtUp && new Set(survivors.map((record) => record.time)).size > 2) {
        expect(result.lostPlace).toBe(false);
        if (isQuiet && added === 0) expect([result.exported, result.requests <= 2]).toEqual([0, true]);
      }
      if (result.status === 'done') for (const record of atStart) owed.add(record);
      isCaughtUp = result.status === 'done' && isQuiet;
    }

    const [least, most, got] = [[...owed], everything, kept(service.written)].map(groupByTime);
    const count = (groups, time) => groups.get(time)?.length ?? 0;
    expect([...least.keys()].filter((time) => count(got, time) < count(least, time))).toEqual([]);
    if (!mayRepeat)
      expect([...got.keys()].filter((time) => count(got, time) > count(most, time))).toEqual([]);
  });
  await fc.assert(property, { seed: seedOr(20261225), numRuns: 100, endOnFailure: true });
});
