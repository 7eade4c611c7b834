import type { Batch, Change, ChangeResult } from './change.js';

type Result = ChangeResult<Change>;

/** Groups the changes so that each comes later than those in its `after`, which `needed` has by key. */
export function inStages(results: Result[]): { stages: Result[][]; needed: Map<string, Result> } {
  const neededKeys = new Set(results.flatMap(({ change }) => change.after ?? []));
  const needed = new Map<string, Result>();
  const stageOf = new Map<string, number>();
  const stages: Result[][] = [];
  for (const result of results) {
    const { key, stage: own = 0, after = [] } = result.change;
    const stage = Math.max(own, ...after.map((other) => (stageOf.get(other) ?? Number.NaN) + 1));
    if (Number.isNaN(stage)) throw new TypeError(`${key} is listed before a change that it must follow.`);
    stages[stage] ??= [];
    stages[stage].push(result);
    if (!neededKeys.has(key)) continue;
    needed.set(key, result);
    stageOf.set(key, stage);
  }
  return { stages: Object.values(stages), needed };
}

/** What one worker takes at a time: a change, or all those of one batch. */
export function* inTasks(results: Result[]): Generator<Result[]> {
  const batches = new Map<Batch, Result[]>();
  for (const result of results) {
    const { batch } = result.change;
    if (!batch) yield [result];
    else if (!batches.get(batch)?.push(result)) batches.set(batch, [result]);
  }
  yield* batches.values();
}
