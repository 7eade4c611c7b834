import { onAbort } from '../../async/abort.js';

/** Passes values from many givers to one taker, in turn. A giver waits until its value is taken, so none pile up. */
export class Handoff<Value> {
  readonly #signal: AbortSignal;
  readonly #waiting: { value: Value; resume(): void }[] = [];
  #closed = false;
  #wakeTaker = (): void => {};

  /** After an abort, `give` and `take` reject with its reason. */
  constructor(signal: AbortSignal) {
    this.#signal = signal;
    onAbort(signal, () => {
      for (const { resume } of this.#waiting.splice(0)) resume();
      this.#wakeTaker();
    });
  }

  async give(value: Value): Promise<void> {
    this.#signal.throwIfAborted();
    await new Promise<void>((resume) => {
      this.#waiting.push({ value, resume });
      this.#wakeTaker();
    });
    this.#signal.throwIfAborted();
  }

  /** Gives `undefined` once closed. */
  async take(): Promise<Value | undefined> {
    if (this.#waiting.length === 0 && !this.#closed && !this.#signal.aborted) {
      await new Promise<void>((wake) => {
        this.#wakeTaker = wake;
      });
    }
    this.#signal.throwIfAborted();
    const next = this.#waiting.shift();
    next?.resume();
    return next?.value;
  }

  close(): void {
    this.#closed = true;
    this.#wakeTaker();
  }
}
