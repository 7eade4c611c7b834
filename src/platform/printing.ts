/** The method that `console.log` asks an object for. */
export const INSPECT: unique symbol = Symbol.for('nodejs.util.inspect.custom');

/** Makes `String()` and `console.log` show `text()`. The value's keys and its JSON stay as they are. */
export const printsAs = <Value extends object>(value: Value, text: () => string): Value =>
  Object.defineProperties(value, { toString: { value: text }, [INSPECT]: { value: text } });
