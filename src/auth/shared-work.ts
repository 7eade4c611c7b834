import { abortable } from '../async/abort.js';

/** Work that runs once for all who wait for it at the same time. */
export class SharedWork<Value> {
  #run: { result: Promise<Value>; controller: AbortController; waiters: number } | undefined;

  constructor(private readonly start: (signal: AbortSignal) => Promise<Value>) {}

  async join(signal: AbortSignal | undefined): Promise<Value> {
    signal?.throwIfAborted();
    if (!this.#run) {
      const controller = new AbortController();
      this.#run = { result: this.start(controller.signal), controller, waiters: 0 };
    }
    const run = this.#run;
    run.waiters++;
    try {
      return await abortable(run.result, signal);
    } finally {
      if (--run.waiters === 0) {
        this.#run = undefined;
        // Abandoned work would keep the process alive. Finished work is left alone: on workerd, its
        // controller may belong to another request.
        if (signal?.aborted) run.controller.abort();
      }
    }
  }
}
