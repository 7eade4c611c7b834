import { isObject } from '../schema/validation.js';
import { contentHash, idIn } from '../state/content-hash.js';
import type { Identity } from './page.js';

/** An id, which only one record has, or a hash of content, which look-alikes share. */
export type Key = string | number;

export const isId = (key: Key): key is string => typeof key === 'string';

/** Only possible: a record with no id. The reference names no field of an audit record. */
export function recordKey(record: unknown, identity: Identity): Key {
  const fields = isObject(record) ? record : {};
  if (typeof identity !== 'string') return contentHash(identity.map((name) => fields[name]));
  return idIn(fields[identity]) ?? contentHash(record);
}
