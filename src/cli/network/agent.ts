import type { SecureContext } from 'node:tls';
import { Agent, type Dispatcher, fetch, Pool, ProxyAgent, type RequestInit } from 'undici';
import type { ClientOptions } from '../../index.js';
import type { ProxySetting } from './proxy-setting.js';

// Well within a request's own time limit, which cannot tell that nothing was sent and would call a write uncertain.
const TUNNEL_TIMEOUT_MS = 10_000;

export interface Route {
  fetch: ClientOptions['fetch'];
  close(): Promise<void>;
}

/** Sends requests through the proxy, or trusts the company's certificate authority, or both. */
export function routeThrough(
  proxy: ProxySetting | undefined,
  secureContext: SecureContext | undefined,
): Route {
  const tls = { secureContext };
  const dispatcher = proxy
    ? new ProxyAgent({
        uri: proxy.url.origin,
        token: proxy.authorization,
        requestTls: tls,
        proxyTls: tls,
        clientFactory: (_, options) => new Tunnels(proxy, options),
      })
    : new Agent({ connect: tls });
  return {
    // undici's types are its own, though they describe the same objects.
    fetch: (url, init) =>
      fetch(url, { ...(init as RequestInit), dispatcher }) as Promise<unknown> as Promise<Response>,
    close: () => dispatcher.destroy(),
  };
}

/** Opens tunnels, and names the proxy in each failure. Left to itself, undici dials for ever a proxy that hangs up. */
class Tunnels extends Pool {
  readonly #name: string;
  #wrongPassword: Error | undefined;

  constructor({ url, variable }: ProxySetting, options: Pool.Options) {
    super(url.origin, { ...options, headersTimeout: TUNNEL_TIMEOUT_MS });
    this.#name = `the proxy ${url.host} from ${variable}`;
  }

  override async connect(options: Dispatcher.ConnectOptions): Promise<Dispatcher.ConnectData> {
    // Each further try would count towards locking the account.
    if (this.#wrongPassword) throw this.#wrongPassword;
    const tunnel = await super.connect(options).catch(({ code, message }: NodeJS.ErrnoException) => {
      throw new Error(
        `${this.#name} cannot be reached: ${code?.startsWith('UND_') ? message : (code ?? message)}`,
      );
    });
    const { statusCode, headers, socket } = tunnel;
    if (statusCode === 200) return tunnel;
    socket.on('error', () => {}).destroy();
    const offer = String(headers['proxy-authenticate'] ?? 'Basic');
    const lack = /\bBasic\b/i.test(offer)
      ? ''
      : ', and does not offer Basic sign-in, the only kind supported';
    const refusal = new Error(`${this.#name} answered ${statusCode}${lack}`);
    if (statusCode === 407) this.#wrongPassword = refusal;
    throw refusal;
  }
}
