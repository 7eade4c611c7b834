import { notify } from '../../async/listener.js';

/** How far a job has come. `done` includes `failed`. */
export interface Progress {
  done: number;
  failed: number;
  total: number;
}

/** Counts finished work, and reports each step to the caller's `onProgress`. */
export class ProgressCounter {
  /** It grows where the items come from a stream. */
  total: number;
  readonly #listener: ((progress: Progress) => void) | undefined;
  #done = 0;
  #failed = 0;

  constructor(total: number, listener: ((progress: Progress) => void) | undefined) {
    this.total = total;
    this.#listener = listener;
  }

  add({ failed, count = 1 }: { failed: boolean; count?: number }): void {
    this.#done += count;
    if (failed) this.#failed += count;
    notify(this.#listener, { done: this.#done, failed: this.#failed, total: this.total });
  }
}
