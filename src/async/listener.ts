/** Calls a caller's listener. Its failure, now or later, must not change the result of the work it watches. */
export function notify<Value>(listener: ((value: Value) => unknown) | undefined, value: Value): void {
  try {
    const result = listener?.(value);
    if (result instanceof Promise) result.catch(() => {});
  } catch {}
}
