// The service does not document the shape of `modules`, so these merges assume as little of it as they can.
import { isObject } from '../schema/validation.js';

const same = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);
const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

const SWITCH = /^(?:(true|enabled)|false|disabled)$/i;
const asSwitch = (value: unknown): RegExpExecArray | null =>
  typeof value === 'object' ? null : SWITCH.exec(String(value));

interface Versions {
  current: unknown;
  /** What the old bundles need. */
  oldNeeds: unknown;
  /** What the old and the new bundles need together, so that nothing goes off. */
  newNeeds: unknown;
  /** What the caller stated, which always wins. */
  stated: unknown;
}

/** The current modules, with the stated ones, and with what the new bundles need beyond the old. */
export function mergeModules(
  { current, oldNeeds, newNeeds, stated }: Versions,
  conflictAt: (path: string[]) => Error,
  path = ['modules'],
): unknown {
  if (stated === undefined && newNeeds === undefined) return current;
  if ([current, newNeeds, stated].every((each) => isObject(each ?? {})) && (current ?? newNeeds ?? stated)) {
    const keys = Object.keys({ ...Object(current), ...Object(newNeeds), ...Object(stated) });
    const inside = (key: string): Versions => ({
      current: Object(current)[key],
      oldNeeds: Object(oldNeeds)[key],
      newNeeds: Object(newNeeds)[key],
      stated: Object(stated)[key],
    });
    return Object.fromEntries(
      keys.map((key) => [key, mergeModules(inside(key), conflictAt, [...path, key])]),
    );
  }
  if (stated !== undefined) return stated;
  if (current === undefined || current === null) return newNeeds ?? current;
  if (newNeeds === null || same(newNeeds, oldNeeds) || same(newNeeds, current)) return current;
  if (same(current, oldNeeds)) return newNeeds;

  // The three differ, or the old needs do not say. Whatever is plainly on stays on, and nothing else is guessed.
  if (isNames(current) && isNames(newNeeds)) return [...new Set([...current, ...newNeeds])];
  const [is, needed] = [asSwitch(current), asSwitch(newNeeds)];
  if (is && needed) return is[1] ? current : newNeeds;
  throw conflictAt(path);
}
