import { normalizeDomain } from './domain.js';

/** The domain of an address, in one spelling. */
export function domainOf(email: string): string {
  const domain = email.slice(email.lastIndexOf('@') + 1);
  // Most are spelt so already, and the URL parser is slow over a large roster.
  return /^[a-z0-9.-]+\.[a-z]+$/.test(domain) ? domain : normalizeDomain(domain);
}

/** Equal for two spellings of one address: in any letter case, with its domain in Unicode or Punycode. */
export function emailKey(email: string): string {
  const key = email.slice(0, email.lastIndexOf('@') + 1).toLowerCase() + domainOf(email);
  // Giving back the same string spares a large roster a copy of each address.
  return key === email ? email : key;
}
