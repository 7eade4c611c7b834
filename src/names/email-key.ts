import { normalizeDomain } from './domain.js';

/** The domain of an address, in one spelling. */
export const domainOf = (email: string): string => normalizeDomain(email.slice(email.lastIndexOf('@') + 1));

/** Equal for two spellings of one address: in any letter case, with its domain in Unicode or Punycode. */
export function emailKey(email: string): string {
  const key = email.slice(0, email.lastIndexOf('@') + 1).toLowerCase() + domainOf(email);
  // Giving back the same string spares a large roster a copy of each address.
  return key === email ? email : key;
}
