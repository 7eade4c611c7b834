import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageOf, seeded } from '../../support/fake-list.js';
import { seedOr } from '../../support/seed.js';
import { times } from '../../support/setup.js';
import { kept, logService } from './log-service.js';

const amount = fc.oneof(fc.constant(0), fc.nat(12), fc.nat(60), fc.nat(250));

const scenario = fc.record({
  order: fc.constantFrom('oldest', 'newest'),
  cap: fc.constantFrom(500, 100, 60),
  /** How many records in a row are identical, in turn. */
  twins: fc.oneof(
    fc.constant([1]),
    fc.array(fc.constantFrom(1, 2, 5, 18, 30, 70, 100, 200, 600), { minLength: 1, maxLength: 3 }),
  ),
  /** How many contents there are. They come in a cycle, or by chance if there is a `seed`. */
  kinds: fc.oneof(fc.constant(Number.POSITIVE_INFINITY), fc.constantFrom(1, 2, 3, 5, 33, 40, 100, 300)),
  seed: fc.option(fc.nat(1000), { freq: 2 }),
  start: fc.oneof(fc.nat(100), fc.integer({ min: 400, max: 1100 })),
  steps: fc.array(
    fc.record({
      add: amount,
      /** `null` keeps the total as it was. */
      expire: fc.option(amount, { freq: 3 }),
      /** Records that arrive just before each request. */
      during: fc.oneof(fc.constant([]), fc.array(fc.nat(3), { maxLength: 5 })),
      crashAt: fc.option(fc.nat(2), { freq: 2 }),
    }),
    { minLength: 1, maxLength: 4 },
  ),
});

function* contents({ twins, kinds, seed }) {
  const random = seeded(seed);
  for (let n = 0; ; n++) {
    const kind = seed === null || !Number.isFinite(kinds) ? n % kinds : Math.floor(random() * kinds);
    yield* times(twins[n % twins.length], () => ({ kind }));
  }
}

const textOf = (records) => `,${records.map(({ kind }) => kind).join(',,')},`;
const holdsTwice = (text, part) => text.indexOf(part) !== text.lastIndexOf(part);

/** The records of `wanted` that `got` lacks, counting look-alikes. */
function lacking(wanted, got) {
  const counts = new Map();
  for (const { kind } of got) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return wanted.filter(({ kind }) => counts.set(kind, (counts.get(kind) ?? 0) - 1).get(kind) < 0).length;
}

/** The cases of "What cannot be seen" in docs/export.md. Both logs are oldest first. */
function cannotBeSeen({ order, cap }, before, now) {
  const markLength = before.length > cap ? Math.min(64, cap / 4) : 64;
  const glance = (log) => {
    const list = order === 'oldest' ? log : log.toReversed();
    return [list.length, textOf(list.slice(0, cap)), textOf(list.slice(-markLength))].join();
  };
  if (glance(before) === glance(now)) return true;

  const left = now.indexOf(before.at(-1)) + 1;
  if (left === before.length) return false;
  const isLikeOld = (record) => before.some(({ kind }) => kind === record.kind);
  if (left < markLength) return now.slice(left).some(isLikeOld);
  const news = textOf(now.slice(left - markLength + 1));
  return [before.slice(0, markLength), before.slice(-markLength)]
    .map(textOf)
    .some((mark) => news.includes(mark) && !holdsTwice(textOf(before), mark));
}

test('among runs, cycles and few kinds of record, nothing is missed, and nothing repeats unannounced', async () => {
  const property = fc.asyncProperty(scenario, async (shape) => {
    const service = logService({
      order: shape.order,
      serve: (records, page, size) => pageOf(records, page, Math.min(size, shape.cap)),
    });
    const { log } = service;
    const source = contents(shape);
    const add = (count) => log.push(...times(count, () => source.next().value));

    const opening = { add: shape.start, expire: 0, during: [] };
    let before = [];
    for (const step of [opening, ...shape.steps]) {
      const { add: added, expire, during, crashAt } = step;
      if (log.length > 0) before = [...log];
      log.splice(0, expire ?? added);
      add(added);
      const atStart = [...log];
      const arrivals = [...during];
      service.beforeRead = () => add(arrivals.shift() ?? 0);
      let batches = 0;
      const busy = await service.run({
        afterWrite: () => (batches++ === crashAt ? Promise.reject(new Error('crash')) : undefined),
      });
      service.beforeRead = () => {};
      const calm = await service.run();
      expect(calm.error).toBeUndefined();
      if (step === opening) expect(busy.lostPlace).toBe(false);

      const got = kept([...busy.written, ...calm.written]);
      const news = log.slice(log.indexOf(before.at(-1)) + 1);
      const states = times(log.length - atStart.length + 1, (n) => log.slice(0, atStart.length + n));
      if (busy.lostPlace || calm.lostPlace) expect(lacking(log, got)).toBe(0);
      else if (!states.some((state) => state.at(-1) !== before.at(-1) && cannotBeSeen(shape, before, state)))
        expect({ missed: lacking(news, got), repeated: lacking(got, news) }).toEqual({
          missed: 0,
          repeated: 0,
        });
      else return;

      const idle = await service.run();
      expect([idle.exported, idle.lostPlace, idle.requests <= 2]).toEqual([0, false, true]);
    }
  });
  const step = (add, expire, during = [], crashAt = null) => ({ add, expire, during, crashAt });
  // A mark of only three runs, and two cycles that a small page hides.
  const examples = [
    {
      order: 'oldest',
      cap: 500,
      twins: [30],
      kinds: 2,
      seed: 365,
      start: 739,
      steps: [step(114, 10, [2, 2, 0, 3], 2), step(1, 35, [], 1)],
    },
    { twins: [5, 2], kinds: 3, start: 716, steps: [step(200, 200), step(6, 0)] },
    {
      twins: [1],
      kinds: 40,
      start: 80,
      steps: [step(0, 4), step(245, 0), step(4, 243, [0, 1, 1, 2]), step(15, 220, [1, 1])],
    },
  ].map((example) => [{ order: 'newest', cap: 60, seed: null, ...example }]);
  await fc.assert(property, { seed: seedOr(20261225), numRuns: 30, examples, endOnFailure: true });
});
