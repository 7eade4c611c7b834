import type { AuditLogRecord } from '../../index.js';
import { contentText, idIn } from '../../state/content-hash.js';
import type { Checkpoint } from './checkpoint.js';
import { hashOf } from './log-page.js';

/** Of a SHA-256. 128 bits will not collide. */
const KEY_BYTES = 16;

/** A record, and what tells it from its look-alikes. */
export interface Numbered {
  record: AuditLogRecord;
  serial: string;
}

const hasId = (record: AuditLogRecord): boolean => idIn(record['id']) !== undefined;

/** A digest of the content. Without an id, equal content can be two events, so the serial follows it. */
export async function exportKey(source: string[], { record, serial }: Numbered): Promise<string> {
  const digest = await crypto.subtle.digest(
    'SHA-256',
    new TextEncoder().encode(contentText([source, record])),
  );
  const hex = Array.from(new Uint8Array(digest, 0, KEY_BYTES), (byte) => byte.toString(16).padStart(2, '0'));
  return hasId(record) ? hex.join('') : `${hex.join('')}-${serial}`;
}

/** What must be remembered of a batch to give it the same keys again without knowing its offset. */
export const serialsOf = (batch: Numbered[]): NonNullable<Checkpoint['pending']> =>
  batch.filter(({ record }) => !hasId(record)).map(({ record, serial }) => [hashOf(record), serial]);

/** Numbers records by how many like them came before, wherever they lie. Those of a `pending` batch keep their serials. */
export function numberByContent(
  round: number,
  pending: Checkpoint['pending'] = [],
): (record: AuditLogRecord) => Numbered {
  const given = new Map<number, string[]>();
  for (const [hash, serial] of pending) given.set(hash, [...(given.get(hash) ?? []), serial]);
  const counts = new Map<number, number>();
  return (record) => {
    const hash = hashOf(record);
    const count = counts.get(hash) ?? 0;
    counts.set(hash, count + 1);
    return { record, serial: given.get(hash)?.[count] ?? `${round}.${count}` };
  };
}
