import fc from 'fast-check';
import { expect, test } from 'vitest';
import { listServedBy, pageOf, seeded, user, walk, withTiesShuffled } from '../support/fake-list.js';
import { seedOr } from '../support/seed.js';
import { times } from '../support/setup.js';

const burst = fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 45 }));

/** What happens just before each read, and how many turns of the event loop its reply takes. */
const readsWith = (edit, maxLength = 14) =>
  fc.array(fc.record({ edits: fc.array(edit, { maxLength: 3 }), delay: fc.nat(3) }), {
    maxLength,
    size: 'max',
  });

const scenario = (overrides = {}) =>
  fc.record({
    length: fc.nat(300),
    pageSize: fc.integer({ min: 10, max: 40 }),
    cap: fc.constantFrom(500, 500, 25),
    prefetch: fc.constantFrom(0, 1, 8),
    reads: readsWith(fc.record({ add: fc.boolean(), at: fc.nat(), count: burst })),
    ...overrides,
  });

/** Plays a scenario. Each record has a serial number, from which `show` makes what the service sends. */
async function play(given, show, open) {
  const {
    length,
    pageSize,
    cap,
    prefetch,
    reads,

    tie,
    cutShare = 0,
    totalCap = Infinity,
  } = given;
  const serials = times(length, (n) => n);
  let next = length;
  const stayers = new Set(serials);
  const random = seeded(length);

  const { client, reads: requests } = listServedBy(async (page, asked, n) => {
    const { edits = [], delay = 0 } = reads[n - 2] ?? {};
    for (let turn = 0; turn < delay; turn++) await new Promise(setImmediate);
    for (const { add, at, count } of edits) {
      const index = at === 'end' ? serials.length : at % (serials.length + 1);
      serials.splice(index, add ? 0 : count, ...times(add ? count : 0, () => next++));
    }
    const present = new Set(serials);
    for (const serial of stayers) if (!present.has(serial)) stayers.delete(serial);
    const order = tie ? withTiesShuffled(serials, (serial) => Math.floor(serial / tie), random) : serials;
    const { items } = pageOf(order, page, Math.min(asked, cap));
    if (random() < cutShare) items.splice(1 + random() * items.length);
    return { items: items.map(show), totalElements: Math.min(serials.length, totalCap) };
  });

  const { yielded, error } = await walk(open(client, { pageSize, prefetch }));
  if (error && cutShare) {
    expect(error).toMatchObject({ code: 'pagination' });
    stayers.clear();
  } else expect(error).toBeUndefined();
  return { yielded, stayers: [...stayers], everyone: times(next, (n) => n), requests: requests.length };
}

const listUsers = (client, params) => client.users.list(params);
const searchLog = (client, params) => client.auditLogs.search(params);
const withoutId = (serial) => ({ serial });

async function expectEachOnce(given, hasIds) {
  const played = await (hasIds ? play(given, user, listUsers) : play(given, withoutId, searchLog));
  const serials = new Set(played.yielded.map(({ id, serial }) => Number(id ?? serial)));
  expect(serials.size).toBe(played.yielded.length);
  expect(played.stayers.filter((serial) => !serials.has(serial))).toEqual([]);
  return played;
}

const check = (numRuns, ...property) =>
  fc.assert(fc.asyncProperty(...property), { seed: seedOr(20261225), numRuns });

test('a record that is there for the whole walk is yielded exactly once', () =>
  check(120, scenario(), async (given) => void (await expectEachOnce(given, true))));

test('deletes and adds that leave the total as it was lose and repeat nothing', () => {
  const swap = fc.tuple(fc.nat(50), fc.nat(), burst, fc.nat(3)).map(([from, to, count, delay]) => ({
    edits: [
      { add: true, at: to, count },
      { add: false, at: from, count },
    ],
    delay,
  }));
  const swaps = scenario({
    length: fc.integer({ min: 100, max: 400 }),
    reads: fc.array(swap, { maxLength: 8 }),
  });
  return check(60, swaps, fc.boolean(), async (given, hasIds) => void (await expectEachOnce(given, hasIds)));
});

test('pages that are cut short at random may throw, and lose nothing', () =>
  check(
    60,
    scenario({ cutShare: fc.constantFrom(0.1, 0.4) }),
    async (given) => void (await expectEachOnce(given, true)),
  ));

test('without ids, each content is yielded as often as it stayed, and no more often than it existed', () =>
  check(120, scenario(), fc.constantFrom(1, 2, 7, 1000), async (given, kinds) => {
    const show = (serial) => ({ kind: serial % kinds });
    const { yielded, stayers, everyone } = await play(given, show, searchLog);
    const kindsOf = (records) => records.map(({ kind }) => kind);
    expect(without(kindsOf(stayers.map(show)), kindsOf(yielded))).toEqual([]);
    expect(without(kindsOf(yielded), kindsOf(everyone.map(show)))).toEqual([]);
  }));

test('ties that come in any order lose and repeat nothing', () => {
  const ties = scenario({
    tie: fc.integer({ min: 2, max: 60 }),
    length: fc.nat(400),
    cap: fc.constantFrom(500, 25),
  });
  return check(60, ties, fc.boolean(), async (given, hasIds) => void (await expectEachOnce(given, hasIds)));
});

test('a log without ids that grows at either end all the while costs at most three times the requests', () => {
  const growing = scenario({
    length: fc.integer({ min: 1000, max: 1500 }),
    pageSize: fc.integer({ min: 80, max: 120 }),
    cap: fc.constant(500),
    reads: fc.constantFrom(0, 'end').chain((at) => readsWith(fc.constant({ add: true, at, count: 1 }), 90)),
  });
  return check(30, growing, async (given) => {
    const { requests } = await expectEachOnce(given, false);
    expect(requests).toBeLessThanOrEqual(3 * Math.ceil(given.length / given.pageSize));
  });
});

test('a capped total hides no deletion', () => {
  const capped = scenario({
    length: fc.integer({ min: 500, max: 700 }),
    totalCap: fc.nat(120),
    cap: fc.constantFrom(500, 25),
    reads: readsWith(
      fc.record({ add: fc.constant(false), at: fc.nat(), count: fc.integer({ min: 1, max: 4 }) }),
      30,
    ),
  });
  return check(40, capped, fc.boolean(), async (given, hasIds) => void (await expectEachOnce(given, hasIds)));
});

test('a log with ties or runs of identical records that grows all the while is complete, at any page size', () => {
  const growing = scenario({
    length: fc.integer({ min: 500, max: 900 }),
    cap: fc.constant(500),
    tie: fc.integer({ min: 1, max: 10 }),
    reads: fc.constantFrom(0, 'end').chain((at) => readsWith(fc.constant({ add: true, at, count: 1 }), 90)),
  });
  return check(20, growing, fc.constantFrom(1, 2, 10), async (given, run) => {
    // Identical records sort alike, so each run lies within one tie.
    const show = (serial) => ({ time: Math.floor(serial / given.tie), kind: Math.floor(serial / run) });
    const { yielded, stayers, everyone } = await play(given, show, searchLog);
    const names = (records) => records.map(({ time, kind }) => `${time} ${kind}`);
    expect(without(names(stayers.map(show)), names(yielded))).toEqual([]);
    expect(without(names(yielded), names(everyone.map(show)))).toEqual([]);
  });
});

/** What is left of `all` when one is taken out for each of `some`. */
function without(all, some) {
  const counts = new Map();
  for (const each of some) counts.set(each, (counts.get(each) ?? 0) + 1);
  return all.filter((each) => counts.set(each, (counts.get(each) ?? 0) - 1).get(each) < 0);
}

test('a list that shrinks below its capped total loses nobody', () => {
  const shrinking = scenario({
    length: fc.integer({ min: 301, max: 305 }),
    totalCap: fc.constant(300),
    reads: fc.constant(times(30, () => ({ edits: [{ add: false, at: 0, count: 1 }] }))),
  });
  return check(
    10,
    shrinking,
    fc.boolean(),
    async (given, hasIds) => void (await expectEachOnce(given, hasIds)),
  );
});
