import { clip, isObject } from '../../../schema/validation.js';
import { CustomerProblem } from './part.js';

const same = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);
const isNames = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === 'string');

const SWITCH = /^(?:(true|enabled)|false|disabled)$/i;
const asSwitch = (value: unknown): RegExpExecArray | null =>
  typeof value === 'object' ? null : SWITCH.exec(String(value));

/**
 * The customer's modules, with what new bundles need. Their shape is undocumented, so this merges three ways:
 * only what differs between the needs of the old bundles and of the new is taken over.
 */
export function mergeModules(
  current: unknown,
  oldNeeds: unknown,
  newNeeds: unknown,
  path = 'modules',
): unknown {
  if (current === undefined || current === null) return newNeeds ?? current;
  if (newNeeds === undefined || newNeeds === null || same(newNeeds, current)) return current;
  if (isObject(current) && isObject(newNeeds)) {
    const old = isObject(oldNeeds) ? oldNeeds : {};
    return Object.fromEntries(
      Object.keys({ ...current, ...newNeeds }).map((key) => [
        key,
        mergeModules(current[key], old[key], newNeeds[key], `${path}.${key}`),
      ]),
    );
  }
  if (same(newNeeds, oldNeeds)) return current;
  if (same(current, oldNeeds)) return newNeeds;

  // The three differ, or the old needs do not say. Whatever is plainly on stays on, and nothing else is guessed.
  if (isNames(current) && isNames(newNeeds)) return [...new Set([...current, ...newNeeds])];
  const [is, needed] = [asSwitch(current), asSwitch(newNeeds)];
  if (is && needed) return is[1] ? current : newNeeds;
  throw new CustomerProblem(
    `${clip(path)} has a value of its own that the new bundles would overwrite. Add them in the console.`,
  );
}
