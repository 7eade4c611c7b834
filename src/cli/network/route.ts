import type { SecureContext } from 'node:tls';
import type { Env } from '../host.js';
import type { Route } from './agent.js';
import { proxyFor } from './proxy-setting.js';

/** The way to the service on a company's network, or `undefined` where Node's own `fetch` will do. */
export async function routeTo(
  baseUrl: string,
  env: Env,
  authorities: SecureContext | undefined,
): Promise<Route | undefined> {
  const target = new URL(baseUrl);
  // The client allows plain HTTP only on loopback.
  if (target.protocol !== 'https:') return undefined;
  const proxy = proxyFor(target, env);
  if (!proxy && !authorities) return undefined;
  // undici is slow to load.
  const { routeThrough } = await import('./agent.js');
  return routeThrough(proxy, authorities);
}
