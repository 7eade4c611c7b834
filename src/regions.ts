/** The base URL of each region. The hosts belong to the service's vendor, Coro. */
export const REGIONS = Object.freeze({
  us: 'https://api.secure.coro.net',
  ca: 'https://api.secure-ca.coro.net',
  de: 'https://api.secure-eu.coro.net',
});

/** United States, Canada or Germany. */
export type Region = keyof typeof REGIONS;
