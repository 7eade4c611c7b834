// One listener for each signal, however many calls share it: Node warns past ten, and adds each in linear time.
const subscribers = new WeakMap<AbortSignal, Set<() => void>>();

function dispatch(this: AbortSignal): void {
  for (const subscriber of subscribers.get(this) ?? []) subscriber();
}

/** Runs `subscriber` when `signal` aborts, until the returned function is called. */
export function onAbort(signal: AbortSignal | undefined, subscriber: () => void): () => void {
  if (!signal) return () => {};
  const current = subscribers.get(signal) ?? new Set();
  if (current.size === 0) {
    subscribers.set(signal, current);
    signal.addEventListener('abort', dispatch);
  }
  current.add(subscriber);
  return () => {
    if (current.delete(subscriber) && current.size === 0) signal.removeEventListener('abort', dispatch);
  };
}

/** Stops waiting for `work` on an abort. The work itself goes on. */
export function abortable<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const unsubscribe = onAbort(signal, () => {
      unsubscribe();
      reject(signal.reason);
    });
    work.finally(unsubscribe).then(resolve, reject);
    if (signal.aborted) dispatch.call(signal);
  });
}

/** Stops waiting for `work` on an abort or after `ms`, when `late` gives the result instead. */
export function within<Value>(
  ms: number,
  work: Promise<Value>,
  late: () => Value,
  signal: AbortSignal | undefined,
): Promise<Value> {
  let timer: ReturnType<typeof setTimeout>;
  const deadline = new Promise((resolve) => {
    timer = setTimeout(resolve, ms);
  });
  return abortable(Promise.race([work, deadline.then(late)]), signal).finally(() => clearTimeout(timer));
}

export const sleep = (ms: number, signal: AbortSignal | undefined): Promise<void> =>
  within(ms, new Promise<void>(() => {}), () => {}, signal);

/** Runs `work` with a signal that follows both. `AbortSignal.any` would pile up on a long-lived signal. */
export async function withEither<Value>(
  first: AbortSignal,
  second: AbortSignal,
  work: (either: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const controller = new AbortController();
  const unsubscribes = [first, second].map((signal) => {
    if (signal.aborted) controller.abort(signal.reason);
    return onAbort(signal, () => controller.abort(signal.reason));
  });
  try {
    return await work(controller.signal);
  } finally {
    for (const unsubscribe of unsubscribes) unsubscribe();
  }
}
