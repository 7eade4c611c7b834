import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageOf } from '../../support/fake-list.js';
import { seedOr } from '../../support/seed.js';
import { times } from '../../support/setup.js';
import { asBag, dyingAfter, kept, logService, simulatedClock } from './log-service.js';

const amount = fc.oneof(fc.constant(0), fc.nat(5), fc.nat(60), fc.nat(400));

const scenario = fc.record({
  order: fc.constantFrom('oldest', 'newest'),
  /** A low cap makes a short log many pages long. */
  cap: fc.constantFrom(500, 200, 100),
  /** How many records in a row are identical, in turn. */
  twins: fc.array(fc.constantFrom(1, 1, 1, 2, 5), { minLength: 1, maxLength: 5 }),
  runs: fc.array(
    fc.record({
      hours: fc.constantFrom(1, 1, 1, 12, 30),
      add: amount,
      expire: amount,
      /** How far along the log each late record lands, in percent. */
      late: fc.array(fc.nat(100), { maxLength: 2 }),
      /** Records that arrive just before each request. */
      during: fc.array(fc.nat(3), { maxLength: 8 }),
      diesAfter: fc.option(fc.integer({ min: 1, max: 3 }), { freq: 2 }),
    }),
    { minLength: 1, maxLength: 7 },
  ),
});
const LAST_RUN = { hours: 24, add: 0, expire: 0, late: [], during: [] };

test('across growth, expiry, late and identical records and crashes, each record has one key', async () => {
  const pass = simulatedClock();
  const property = fc.asyncProperty(scenario, async ({ order, cap, twins, runs }) => {
    const serve = (records, page, size) => pageOf(records, page, Math.min(size, cap));
    const service = logService({ order, serve });
    const { log } = service;
    const everything = [];
    let [time, left, hasDied] = [0, 0, false];
    function put(at, record) {
      log.splice(at, 0, record);
      everything.push(record);
    }
    const add = (count) =>
      times(count, () => {
        if (left-- === 0) left = twins[++time % twins.length] - 1;
        put(log.length, { time });
      });
    /** The records of a list for which no key was written. */
    function unwritten(records) {
      const counts = new Map();
      for (const { time } of kept(service.written)) counts.set(time, (counts.get(time) ?? 0) + 1);
      return records.filter(({ time }) => counts.set(time, (counts.get(time) ?? 0) - 1).get(time) < 0);
    }

    add(520);
    for (const { hours, add: added, expire, late, during, diesAfter } of [...runs, LAST_RUN]) {
      pass(hours);
      // Nothing expires before it was exported, nor while more like it may come.
      const waiting = new Set([time, ...unwritten(log).map((record) => record.time)]);
      const gone = new Set(log.slice(0, expire).map((record) => record.time));
      log.splice(0, log.length, ...log.filter(({ time }) => !gone.has(time) || waiting.has(time)));
      for (const percent of late) put((log.length * percent) / 100, { time: -everything.length });
      add(added);
      const onTime = log.filter(({ time }) => time > 0);
      const arrivals = [...during];
      service.beforeRead = () => add(arrivals.shift() ?? 0);
      const { error, lostPlace } = await service.run(diesAfter ? dyingAfter(diesAfter, service.store) : {});

      expect([error?.message ?? 'crash', lostPlace]).toEqual(['crash', false]);
      hasDied ||= error !== undefined;
      if (!error) expect(unwritten(onTime)).toEqual([]);
    }
    expect(asBag(kept(service.written))).toBe(asBag(everything));
    if (!hasDied) expect(service.written).toHaveLength(everything.length);
  });
  await fc.assert(property, { seed: seedOr(20261225), numRuns: 40, endOnFailure: true });
});
