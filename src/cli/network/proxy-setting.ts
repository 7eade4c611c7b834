import { unescape as percentDecode } from 'node:querystring';
import { isLoopback } from '../../schema/loopback.js';
import { variableIn } from '../environment.js';
import { BadInput } from '../errors.js';
import type { Env } from '../host.js';

export interface ProxySetting {
  /** The variable that it came from. */
  variable: string;
  /** Without the user and password, so that it is safe to print. */
  url: URL;
  /** The value of `Proxy-Authorization`. */
  authorization: string | undefined;
}

// Not left to the URL parser, which would take the start of a password with a bare # or / for the host's port.
const PARTS = /^(?<scheme>\w+:\/\/)?(?:(?<login>.*)@)?(?<host>.*)$/s;

/** The proxy for an https address, if any. A proxy cannot reach this machine's loopback, so that never has one. */
export function proxyFor(target: URL, env: Env): ProxySetting | undefined {
  const variable = variableIn(env, 'HTTPS_PROXY') === undefined ? 'HTTP_PROXY' : 'HTTPS_PROXY';
  const text = variableIn(env, variable);
  if (!text || isLoopback(target) || isExempt(target, variableIn(env, 'NO_PROXY') ?? '')) return undefined;

  const { scheme = 'http://', login, host = '' } = PARTS.exec(text)?.groups ?? {};
  const url = URL.canParse(scheme + host) ? new URL(scheme + host) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || url.href !== `${url.origin}/`)
    throw new BadInput(
      `${variable} must be the address of one HTTP proxy, such as http://proxy.example:8080. SOCKS and PAC files are not supported.`,
    );
  const authorization = login && `Basic ${Buffer.from(percentDecode(login)).toString('base64')}`;
  return { variable, url, authorization: authorization || undefined };
}

/** An entry is `*`, or a name with or without a port. A name covers the names below it. */
const isExempt = ({ hostname, port }: URL, list: string): boolean =>
  list
    .toLowerCase()
    .split(/[\s,;]+/)
    .map((entry) => entry.replace(/^\*?\./, '').replace(new RegExp(`:${port || 443}$`), ''))
    .some((name) => name === '*' || (name !== '' && `.${hostname}`.endsWith(`.${name}`)));
