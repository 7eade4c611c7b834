import { clip } from '../../../schema/validation.js';
import { html, type Markup } from './markup.js';

export const NOT_READ = 'Could not be read';

export const figure = (value: number): string => value.toLocaleString('en-US');

/** Such as "1 device" and "1,200 devices". */
export const counted = (count: number, noun: string): string =>
  `${figure(count)} ${noun}${count === 1 ? '' : 's'}`;

const dateFormat = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat('en-GB', { timeZone: 'UTC', day: 'numeric', ...options }).format;

export const longDate = dateFormat({ month: 'long', year: 'numeric' });
export const shortDate = dateFormat({ month: 'short' });

/** The service's text, kept short, and apart from its neighbours in case it runs from right to left. */
export const quoted = (text: string): Markup => html`<bdi>${clip(text, 80)}</bdi>`;

/** `emailPhishing` is "Email Phishing". Any other kind of name stays as it is. */
export function spelledOut(name: string): string {
  if (!/^[a-z][a-zA-Z\d]*$/.test(name)) return name;
  const words = name.replace(/(?<=[a-z])[A-Z]/g, ' $&').replace(/^./, (first) => first.toUpperCase());
  return words.replace(/\b(Sase|Edr|Mdm|Ai)\b/g, (initials) => initials.toUpperCase());
}

export const listed = (names: string[]): Markup =>
  html`${names.map((name, at) => [at > 0 && ', ', quoted(name)])}`;

const MAX_NAMED = 3;

/** The first few, and how many more there are. */
export const someOf = (names: string[]): Markup =>
  html`${listed(names.slice(0, MAX_NAMED))}${names.length > MAX_NAMED && ` and ${figure(names.length - MAX_NAMED)} more`}`;
