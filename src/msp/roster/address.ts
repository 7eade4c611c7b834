import { normalizeDomain } from '../workspaces/domain.js';

export interface Person {
  email: string;
  name?: string;
}

const ADDRESS =
  /^[\p{L}\p{N}!#$%&*+/?^_`{|}~-][\p{L}\p{M}\p{N}!#$%&'*+/=?^_`{|}~.-]*@(?:[\p{L}\p{M}\p{N}-]+\.)+[\p{L}\p{M}\p{N}-]{2,}$/u;

/** The person in a cell that holds an address: bare, as a link, or as `Name <address>`. */
export function personIn(cell: string | undefined): Person | undefined {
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

/** One spelling for an address in lower case, whether its domain is in Unicode or Punycode. */
export function addressKey(email: string): string {
  // The URL parser is slow, and leaves a domain in ASCII as it is.
  if (/^[ -~]*$/.test(email)) return email;
  const at = email.lastIndexOf('@') + 1;
  return email.slice(0, at) + normalizeDomain(email.slice(at));
}
