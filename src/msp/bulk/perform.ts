import { WATCH_WRITE, type WatchWrite } from '../../async/watch-write.js';
import { SecurityApiError } from '../../errors/classes.js';
import type { BulkCallOptions } from './options.js';

type CallEnd = Parameters<NonNullable<BulkCallOptions['onEnd']>>[0];

export interface Performed {
  /** `failed` means that surely nothing was applied. */
  status: 'done' | 'failed' | 'uncertain';
  traceIds: string[];
  error?: unknown;
}

const mayHaveWritten = ({ outcome }: CallEnd | SecurityApiError): boolean =>
  outcome === 'applied' || outcome === 'unknown';

/** Runs one item's action, and judges from the calls that it made what became of it. */
export async function perform(
  run: (options: BulkCallOptions) => unknown,
  stopSignal: AbortSignal,
): Promise<Performed> {
  const ended: CallEnd[] = [];
  let started = 0;
  const openWrites = new Set<Promise<{ error: unknown } | undefined>>();
  // Getters, because each call reads its options once, as it starts.
  const options: BulkCallOptions & WatchWrite = {
    [WATCH_WRITE]() {
      let finish: (failure: { error: unknown } | undefined) => void;
      const write = new Promise<{ error: unknown } | undefined>((resolve) => {
        finish = resolve;
      });
      openWrites.add(write);
      return (failure) => {
        openWrites.delete(write);
        finish(failure);
      };
    },
    // An item that has begun to change things may finish, or an abort would leave it half done.
    get stopSignal() {
      return ended.some(mayHaveWritten) ? undefined : stopSignal;
    },
    get onEnd() {
      started++;
      return (end: CallEnd) => void ended.push(end);
    },
  };
  const traceIds = (): string[] => ended.flatMap(({ traceId }) => traceId ?? []);

  try {
    await run(options);
    // A write that `run` forgot to await is not done yet, and may fail.
    for (const failure of await Promise.all(openWrites)) if (failure) throw failure.error;
    return { status: 'done', traceIds: traceIds() };
  } catch (error) {
    // Any other error comes from the caller's own code, or from a call that was not given the options.
    const fromOurCall =
      stopSignal.aborted && error === stopSignal.reason
        ? ended.length > 0
        : error instanceof SecurityApiError &&
          !mayHaveWritten(error) &&
          ended.some(({ code }) => code === error.code);
    const surelyNotApplied = fromOurCall && ended.length >= started && !ended.some(mayHaveWritten);
    return { status: surelyNotApplied ? 'failed' : 'uncertain', traceIds: traceIds(), error };
  }
}
