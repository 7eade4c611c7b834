import * as z from 'zod';
import { Text } from '../../schema/validation.js';
import type { Filter, FilterWarning } from './filter.js';

/** One pattern, or several of which any may fit. */
export const Patterns = z.union(
  [Text, z.array(Text).min(1).readonly()],
  'must be text, or a list of it, and not empty',
);

export const hasWildcard = (pattern: string): boolean => /[*?]/.test(pattern);

/** `*` is any text and `?` any one character, as in PowerShell and bash. */
export function wildcard(pattern: string): RegExp {
  const literal = pattern.replace(/[\\^$.+()[\]{}|]/g, '\\$&');
  return new RegExp(`^${literal.replaceAll('?', '.').replace(/\*+/g, '.*')}$`, 'i');
}

/** Passes a record whose field fits any of the patterns. `onUnused` gets each that fitted no record, and the values seen. */
export function byPatterns<Item>(
  option: string,
  field: keyof Item & string,
  given: z.output<typeof Patterns> | undefined,
  onUnused: (pattern: string, seen: string[]) => FilterWarning | undefined,
): Filter<Item> | undefined {
  if (given === undefined) return undefined;
  const patterns = [given].flat().map((text) => ({ text, test: wildcard(text) }));
  const seen = new Set<string>();
  return {
    option,
    field,
    passes({ [field]: value }) {
      if (typeof value !== 'string' || !value) return undefined;
      seen.add(value);
      return patterns.some(({ test }) => test.test(value));
    },
    warnings() {
      const values = [...seen].sort();
      const unused = patterns.filter(({ test }) => !values.some((value) => test.test(value)));
      return unused.flatMap(({ text }) => onUnused(text, values) ?? []);
    },
  };
}
