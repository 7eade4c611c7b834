import type { Device, Ticket } from '../../../index.js';
import { DAY_MS } from '../../../platform/time.js';
import { clip } from '../../../schema/validation.js';
import { systemOf } from '../devices.js';
import { html, type Markup } from './markup.js';

const NUMBERS = new Intl.NumberFormat('en-US');

export const figure = (value: number): string => NUMBERS.format(value);

/** Such as "1 device" and "1,200 devices". */
export const counted = (count: number, noun: string): string =>
  `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

const dateFormat = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', day: 'numeric', ...options }).format;

export const longDate = dateFormat({ month: 'long', year: 'numeric' });
export const mediumDate = dateFormat({ month: 'short', year: 'numeric' });
export const shortDate = dateFormat({ month: 'short' });

/** The service's text, apart from its neighbours in case it runs from right to left. No address is too long for it. */
export const quoted = (text: string): Markup => html`<bdi>${clip(text, 254)}</bdi>`;

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;

/** Rounded up, so that "within" holds. */
export function duration(ms: number): string {
  if (ms < 2 * HOUR_MS && ms !== HOUR_MS) return counted(Math.max(1, Math.ceil(ms / MINUTE_MS)), 'minute');
  return ms < 2 * DAY_MS ? counted(Math.ceil(ms / HOUR_MS), 'hour') : counted(Math.ceil(ms / DAY_MS), 'day');
}

/** `emailPhishing` is "Email phishing", or as a title "Email Phishing". Any other kind of name stays as it is. */
export function spelledOut(name: string, isTitle = false): string {
  if (!/^[a-z][a-zA-Z\d]*$/.test(name)) return name;
  const words = name.replace(
    /(?<=[a-z])[A-Z]/g,
    (capital) => ` ${isTitle ? capital : capital.toLowerCase()}`,
  );
  return words.replace(/\b(sase|edr|mdm|ai)\b|^./gi, (initials) => initials.toUpperCase());
}

const SYSTEM_NAMES = new Map(
  Object.entries({ windows: 'Windows', macos: 'macOS', linux: 'Linux', android: 'Android', ios: 'iOS' }),
);

export const systemName = (device: Device): string =>
  SYSTEM_NAMES.get(systemOf(device)) ?? (device.osType || 'Unknown');

export const typeName = ({ ticketType }: Ticket): string => spelledOut(ticketType || 'other');

export const listed = (names: string[]): Markup =>
  html`${names.map((name, at) => [at > 0 && ', ', quoted(name)])}`;
