import { notify } from '../../async/listener.js';

/** How far a job has come. `done` includes `failed`. */
export interface Progress {
  done: number;
  failed: number;
  total: number;
}

/** Counts finished work, and reports each step to the caller's `onProgress`. */
export class ProgressCounter {
  #done = 0;
  #failed = 0;

  constructor(
    private readonly total: number,
    private readonly listener: ((progress: Progress) => void) | undefined,
  ) {}

  add({ failed }: { failed: boolean }): void {
    this.#done++;
    if (failed) this.#failed++;
    notify(this.listener, { done: this.#done, failed: this.#failed, total: this.total });
  }
}
