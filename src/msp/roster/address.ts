import type { RosterUser } from './roster-user.js';

const ADDRESS =
  /^[\p{L}\p{N}!#$%&*+/?^_`{|}~-][\p{L}\p{M}\p{N}!#$%&'*+/=?^_`{|}~.-]*@(?:[\p{L}\p{M}\p{N}-]+\.)+[\p{L}\p{M}\p{N}-]{2,}$/u;

/** The person in a cell that holds an address: bare, as a link, or as `Name <address>`. */
export function personIn(cell: string | undefined): RosterUser | undefined {
  if (!cell?.includes('@') || cell.length > 500) return undefined;
  const [, name, inner] = /^([^<>@]*)<([^<>]*)>$/.exec(cell) ?? [];
  const email = (inner ?? cell)
    .trim()
    .replace(/^(mailto:|')|'$/gi, '')
    .toLowerCase();
  if (!ADDRESS.test(email) || /\.[.@]/.test(email)) return undefined;
  return name?.trim() ? { email, name: name.trim().replace(/^"(.*)"$/, '$1') } : { email };
}

/** The primary address in a list such as `smtp:old@acme.example+SMTP:new@acme.example`. */
export const primaryIn = (cell: string): string | undefined =>
  /\bSMTP:([^\s@]{1,64}@[\p{L}\p{M}\p{N}.-]+)/u.exec(cell)?.[1];

/** What a cell gives as its address. Of such a list, only the primary address counts. */
export const addressIn = (cell = ''): string =>
  /\b(smtp|sip|spo|x500):/i.test(cell) ? (primaryIn(cell) ?? '') : cell;

/** The mail addresses in any list, also one of JSON or PowerShell. Those of SIP, SharePoint and X.500 are not. */
export const addressesIn = (cell = ''): string[] =>
  cell
    .split(/[\s,;|"[\]{}]+|\+(?=\w+:)/)
    .flatMap((entry) => personIn(entry.replace(/^smtp:/i, ''))?.email ?? []);
