// Stored data and users' keys are made here, so none of the results may ever change.
import { contentHash, contentText, idIn } from '../../state/content-hash.js';

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';
/** All 53 bits of a hash, since it must differ from that of every other record. */
export const FINGERPRINT_LENGTH = 9;
/** 30 bits, since it must only differ from the other states of one ticket. */
const STATE_LENGTH = 5;

const idOf = (record: { id?: unknown }): string | undefined => idIn(record.id);
const digitsOf = (hash: number, length: number): string =>
  Array.from({ length }, (_, at) => DIGITS[Math.floor(hash / DIGITS.length ** at) % DIGITS.length]).join('');

/** By id where there is one, so that a ticket that changes is still found. */
export const hashOf = (record: object): number => contentHash(idOf(record) ?? record);
export const fingerprintOf = (record: object): string => digitsOf(hashOf(record), FINGERPRINT_LENGTH);

/** What a record is, given the note under its fingerprint. */
export interface Verdict {
  isExported: boolean;
  /** The note to keep once the record is written. */
  note: string;
  /** 1, or more if the same content came before. */
  serial: number;
  change?: 'new' | 'changed';
}

/** The note has a plus for each further identical record that was exported. */
export function judgeAuditRecord(note: string | undefined, nthOfReading: number): Verdict {
  const isExported = note !== undefined && nthOfReading <= note.length + 1;
  return { isExported, note: isExported ? note : '+'.repeat(nthOfReading - 1), serial: nthOfReading };
}

/** The note is each state that was exported, so that a ticket which returns to one gets a key of its own. */
export function judgeTicket(note: string | undefined, ticket: object): Verdict {
  const state = digitsOf(contentHash(ticket), STATE_LENGTH);
  const states: string[] = note?.match(new RegExp(`.{${STATE_LENGTH}}`, 'g')) ?? [];
  const isExported = states.at(-1) === state;
  if (!isExported) states.push(state);
  const serial = states.filter((each) => each === state).length;
  return { isExported, note: states.join(''), serial, change: states.length > 1 ? 'changed' : 'new' };
}

/** 128 bits of the content's digest. Equal content can be two events, so the serial follows it. */
export async function keyOf(source: string[], record: object, serial: number): Promise<string> {
  const content = new TextEncoder().encode(contentText([source, record]));
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', content), 0, 16);
  const hex = Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
  return idOf(record) && serial === 1 ? hex : `${hex}-${serial}`;
}
