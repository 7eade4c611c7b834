/** Two or more labels, and nothing that the URL parser would take for a port, a path or a user. */
export const DOMAIN = /^[\p{L}\p{N}\p{M}_-]+(\.[\p{L}\p{N}\p{M}_-]+)+\.?$/u;

/**
 * One spelling for a domain, whatever its letter case, and in Unicode or Punycode: `Müller.example.` gives
 * `xn--mller-kva.example`. Text that is no domain is only trimmed and put in lower case.
 * Stored keys are made from the result, so it must not change.
 */
export function normalizeDomain(domain: string): string {
  const name = domain.trim().toLowerCase().replace(/\.$/, '');
  return DOMAIN.test(name) && URL.canParse(`http://${name}`) ? new URL(`http://${name}`).hostname : name;
}
