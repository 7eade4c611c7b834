import { isObject } from '../schema/validation.js';

// Export keys and checkpoints are made from these results, so none of them may ever change.

/**
 * A text that two JSON values share only if their content is equal, whatever the order of their fields.
 * It keeps its own stack, because `JSON.stringify` overflows on nesting that `JSON.parse` accepts.
 */
export function contentText(json: unknown): string {
  let text = '';
  const pending = [json];
  while (pending.length > 0) {
    const value = pending.pop();
    if (Array.isArray(value)) {
      text += `[${value.length},`;
      for (const item of value) pending.push(item);
    } else if (isObject(value)) {
      const names = Object.keys(value).sort();
      text += `{${JSON.stringify(names)}`;
      for (const name of names) pending.push(value[name]);
    } else text += `${JSON.stringify(value)},`;
  }
  return text;
}

/** 53 bits, from two multiplicative lanes. Web Crypto's digests cost a promise for each record. */
export function contentHash(json: unknown): number {
  const text = contentText(json);
  let high = 0x811c9dc5;
  let low = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    high = Math.imul(high ^ code, 0x9e3779b1);
    high ^= high >>> 15;
    low = Math.imul(low ^ code, 0x85ebca77);
    low ^= low >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** A field's value as an id, if it can be one. */
export const idIn = (value: unknown): string | undefined =>
  (typeof value === 'string' && value !== '') || Number.isSafeInteger(value) ? String(value) : undefined;
