import { onAbort } from '../../async/abort.js';
import {
  type CallWatcher,
  WATCH_CALL,
  type WatchCall,
  type WatchedCall,
  type WatchedEnd,
} from '../../async/watch-call.js';
import { SecurityApiError } from '../../errors/classes.js';
import type { BulkCallOptions } from './change.js';

export interface SendOutcome {
  /** `failed` means that surely nothing was applied. */
  status: 'done' | 'failed' | 'uncertain';
  traceIds: string[];
  error?: unknown;
}

/** Records whether the change only waits to be sent. It rejects if the change must not go on. */
type SetQueued = (queued: boolean) => Promise<void>;

type Failure = { error: unknown } | undefined;

const mayHaveWritten = ({ outcome }: WatchedCall): boolean => outcome === 'applied' || outcome === 'unknown';

/** Runs one `send`, and judges from the calls that it makes what became of it. */
export class WatchedSend {
  readonly #jobSignal: AbortSignal;
  readonly #setQueued: SetQueued;
  readonly #stop = new AbortController();
  readonly #open = new Map<WatchedCall, Promise<Failure>>();
  readonly #ended = new Map<string, WatchedEnd>();
  #requests = 0;
  #inFlight = 0;
  #hasOutcome = false;
  #queuedTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(jobSignal: AbortSignal, setQueued: SetQueued) {
    this.#jobSignal = jobSignal;
    this.#setQueued = setQueued;
  }

  async run(action: (options: BulkCallOptions) => unknown): Promise<SendOutcome> {
    const unsubscribe = onAbort(this.#jobSignal, () => this.#update());
    try {
      await action(this.#options());
      // A write that the action forgot to await is not done yet, and may fail.
      const writes = [...this.#open].flatMap(([{ outcome }, end]) => (outcome ? [end] : []));
      for (const failure of await Promise.all(writes)) if (failure) throw failure.error;
      return { status: 'done', traceIds: this.#traceIds() };
    } catch (error) {
      return {
        status: this.#appliedNothing(error) ? 'failed' : 'uncertain',
        traceIds: this.#traceIds(),
        error,
      };
    } finally {
      this.#hasOutcome = true;
      clearTimeout(this.#queuedTimer);
      if (this.#open.size === 0) unsubscribe();
    }
  }

  #options(): BulkCallOptions {
    const hook: WatchCall = { [WATCH_CALL]: (call) => this.#watch(call) };
    // `onEnd` has the hook too, for an action that passes the options on one by one.
    const onEnd = Object.assign((end: WatchedEnd) => void this.#ended.set(end.callId, end), hook);
    return { ...hook, stopSignal: this.#stop.signal, onEnd };
  }

  #watch(call: WatchedCall): CallWatcher {
    let settle: (failure: Failure) => void;
    this.#open.set(
      call,
      new Promise((resolve) => {
        settle = resolve;
      }),
    );
    return {
      request: (send) => this.#request(send),
      attempt: (send) => this.#attempt(send),
      end: (end, failure) => {
        this.#open.delete(call);
        this.#ended.set(end.callId, end);
        settle(failure);
      },
    };
  }

  async #request<Reply>(send: () => Promise<Reply>): Promise<Reply> {
    this.#requests++;
    this.#update();
    try {
      return await send();
    } finally {
      this.#requests--;
      this.#update();
      // The action's own code runs next, and may do anything.
      await this.#setQueued(false);
    }
  }

  async #attempt<Reply>(send: () => Promise<Reply>): Promise<Reply> {
    this.#inFlight++;
    this.#update();
    try {
      await this.#setQueued(false);
      return await send();
    } finally {
      this.#inFlight--;
      this.#update();
    }
  }

  /** While a change has changed nothing, it may be stopped, and after a kill it may run again. */
  #update(): void {
    clearTimeout(this.#queuedTimer);
    if (this.#inFlight > 0 || this.#mayHaveWritten()) return;
    if (this.#jobSignal.aborted) this.#stop.abort(this.#jobSignal.reason);
    // On a timer, so that a request which need not wait costs no write to the store.
    else if (this.#requests > 0 && !this.#hasOutcome)
      this.#queuedTimer = setTimeout(this.#setQueued, 0, true);
  }

  #mayHaveWritten(): boolean {
    return [...this.#open.keys(), ...this.#ended.values()].some(mayHaveWritten);
  }

  #appliedNothing(error: unknown): boolean {
    // Any other error comes from the action's own code, or from a call that was not given the options.
    const isFromOurCall =
      this.#jobSignal.aborted && error === this.#jobSignal.reason
        ? this.#ended.size > 0
        : error instanceof SecurityApiError &&
          !mayHaveWritten(error) &&
          [...this.#ended.values()].some(({ code }) => code === error.code);
    return isFromOurCall && this.#open.size === 0 && !this.#mayHaveWritten();
  }

  #traceIds(): string[] {
    return [...this.#ended.values()].flatMap(({ traceId }) => traceId ?? []);
  }
}
