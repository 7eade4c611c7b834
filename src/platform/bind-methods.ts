type Method = (...args: unknown[]) => unknown;

// Found once for each class, because a job makes a client for every customer.
const membersOf = new WeakMap<object, { name: PropertyKey; isGetter: boolean }[]>();

/**
 * Ties the methods and getters of `prototype` to `target`. Private fields cannot be reached through a `Proxy`,
 * which reactive stores and tracers put around objects, nor from a method that was taken off its object.
 * `hidden` keeps them out of `Object.keys`, which is slower.
 */
export function bindMethods(target: object, prototype: object, { hidden = false } = {}): void {
  const members =
    membersOf.get(prototype) ??
    Reflect.ownKeys(prototype)
      .filter((name) => name !== 'constructor')
      .map((name) => ({ name, isGetter: Boolean(Object.getOwnPropertyDescriptor(prototype, name)?.get) }));
  membersOf.set(prototype, members);

  for (const { name, isGetter } of members) {
    // Looked up at each use, so that a subclass or a test's spy still takes effect.
    const get = (): Method => Reflect.get(Object.getPrototypeOf(target), name, target);
    const value: Method = (...args) => get().apply(target, args);
    if (isGetter) Object.defineProperty(target, name, { get, configurable: true });
    else if (hidden) Object.defineProperty(target, name, { value, writable: true, configurable: true });
    else (target as Record<PropertyKey, Method>)[name] = value;
  }
}
