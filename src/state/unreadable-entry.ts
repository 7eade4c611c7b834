import { ConfigurationError } from '../errors/classes.js';
import { isObject } from '../schema/validation.js';

// Registered, because each CommonJS entry has its own copy of this file.
const DAMAGED = Symbol.for('workspace-security-sdk.damagedEntry');

/** What a reader expected of a stored entry. */
export interface Expected {
  /** The function that the user called. */
  operation?: string;
  version: number;
  /** What to do with a damaged entry that cannot be restored. It follows "or". */
  otherCure: string;
}

/** The error for an entry that is damaged, or from a later release. It never quotes the entry, which may hold a token. */
export function unreadableEntry(subject: string, stored: unknown, expected: Expected): ConfigurationError {
  const { operation, version, otherCure } = expected;
  const found = isObject(stored) && stored['version'];
  const isLater = typeof found === 'number' && found > version;
  const fault = isLater
    ? `has format ${found}, and this release reads format ${version}. Upgrade workspace-security-sdk.`
    : `is damaged, or was written by another program. Restore it, or ${otherCure}.`;
  const error = new ConfigurationError(`${subject} ${fault}`, { operation });
  return isLater ? error : Object.defineProperty(error, DAMAGED, { value: true });
}

/** Whether a read failed on a damaged entry. One from a later release is not damaged, and must be left alone. */
export const isDamagedEntry = (error: unknown): boolean => DAMAGED in Object(error);

/** For `catch`: gives `value` in place of a damaged entry, and lets any other error through. */
export const ifDamaged =
  <Value>(value: Value) =>
  (error: unknown): Value => {
    if (isDamagedEntry(error)) return value;
    throw error;
  };
