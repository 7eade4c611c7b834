import { sleep } from '../../async/abort.js';
import type { WorkspaceTree } from './tree.js';

/** In a long apply, a customer that was made in the console longer ago than this is still seen. */
const MAX_AGE_MS = 60_000;

/** Shares readings of the tree among the creates of one apply, since each takes many requests. */
export class TreeReadings {
  readonly #read: () => Promise<WorkspaceTree>;
  readonly #signal: AbortSignal | undefined;
  readonly #settledAt: number;
  #latest: Promise<WorkspaceTree> | undefined;
  #latestGoodUntil = 0;
  #next: Promise<WorkspaceTree> | undefined;
  #settled: Promise<unknown> | undefined;

  constructor(read: () => Promise<WorkspaceTree>, settleMs: number, signal: AbortSignal | undefined) {
    this.#read = read;
    this.#signal = signal;
    this.#settledAt = performance.now() + settleMs;
  }

  /** The latest reading, unless it is old or had a failure. */
  recent(): Promise<WorkspaceTree> {
    return this.#latest && performance.now() < this.#latestGoodUntil ? this.#latest : this.fresh();
  }

  /** A reading that begins after this call. Those who call while one is running share the next. */
  fresh(): Promise<WorkspaceTree> {
    const begin = (): Promise<WorkspaceTree> => {
      this.#next = undefined;
      this.#latest = this.#readAndDate();
      return this.#latest;
    };
    this.#next ??= Promise.resolve(this.#latest).then(begin, begin);
    return this.#next;
  }

  /** A reading from when the search has had `settleMs` to show what was created before this apply. */
  async afterLag(): Promise<WorkspaceTree> {
    const leftMs = Math.max(0, this.#settledAt - performance.now());
    this.#settled ??= sleep(leftMs, this.#signal).then(() => Promise.allSettled([this.fresh()]));
    await this.#settled;
    return this.recent();
  }

  async #readAndDate(): Promise<WorkspaceTree> {
    let goodForMs = 0;
    this.#latestGoodUntil = Number.POSITIVE_INFINITY;
    try {
      const tree = await this.#read();
      if (tree.unreadable.size === 0) goodForMs = MAX_AGE_MS;
      return tree;
    } finally {
      this.#latestGoodUntil = performance.now() + goodForMs;
    }
  }
}
