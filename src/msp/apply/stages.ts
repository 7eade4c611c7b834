import type { Batch } from './change.js';
import type { Step } from './sender.js';

/** Groups the changes so that each comes later than those in its `after`, which `needed` has by key. */
export function inStages(steps: Step[]): { stages: Step[][]; needed: Map<string, Step> } {
  const neededKeys = new Set(steps.flatMap(({ change }) => change.after ?? []));
  const needed = new Map<string, Step>();
  const stageOf = new Map<string, number>();
  const stages: Step[][] = [];
  for (const step of steps) {
    const { key, stage: own = 0, after = [] } = step.change;
    const stage = Math.max(own, ...after.map((other) => (stageOf.get(other) ?? Number.NaN) + 1));
    if (Number.isNaN(stage)) throw new TypeError(`${key} is listed before a change that it must follow.`);
    stages[stage] ??= [];
    stages[stage].push(step);
    if (!neededKeys.has(key)) continue;
    needed.set(key, step);
    stageOf.set(key, stage);
  }
  return { stages: Object.values(stages), needed };
}

/** What one worker takes at a time: a change, or all those of one batch. */
export function* inTasks(steps: Step[]): Generator<Step[]> {
  const batches = new Map<Batch, Step[]>();
  for (const step of steps) {
    const { batch } = step.change;
    if (!batch) yield [step];
    else if (!batches.get(batch)?.push(step)) batches.set(batch, [step]);
  }
  yield* batches.values();
}
