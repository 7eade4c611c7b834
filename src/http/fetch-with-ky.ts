import ky from 'ky';
import { VERSION } from '../platform/version.js';
import type { ApiRequest } from './stage.js';

export type Fetch = (url: string, init: RequestInit) => Promise<Response>;

const ONE_ATTEMPT = {
  // ky's own retry and timeout know neither an operation's safety nor the time that a body takes.
  retry: 0,
  timeout: false,
  throwHttpErrors: false,
  redirect: 'manual',
  // ky would add the rest itself, and on Node 20 growing its options object is slow.
  method: undefined,
  body: undefined,
  fetch: undefined,
  headers: undefined,
  hooks: undefined,
  prefixUrl: undefined,
  context: undefined,
  signal: undefined,
  duplex: undefined,
} as const;

/** Has ky build one request, and gives it to `fetch` as a URL and an init, which every library's `fetch` takes. */
export function fetchWithKy(baseUrl: string, request: ApiRequest, fetch: Fetch): Promise<Response> {
  return ky(baseUrl + request.path + (request.query ?? ''), {
    ...ONE_ATTEMPT,
    method: request.method,
    body: request.body,
    // Not the `headers` option, which drops a header whose value is the text "undefined".
    hooks: { beforeRequest: [({ headers }) => setHeaders(headers, request)] },
    fetch: async (input) => {
      const built = input as Request;
      const { url, method, redirect } = built;
      const body = request.body === undefined ? undefined : await built.text();
      return fetch(url, {
        method,
        redirect,
        headers: Object.fromEntries(built.headers),
        body,
        cache: noStore(),
      });
    },
  });
}

function setHeaders(headers: Headers, { headers: extra = {}, workspace, body, history }: ApiRequest): void {
  headers.set('accept', 'application/json, application/problem+json');
  headers.set('user-agent', `workspace-security-sdk/${VERSION}`);
  if (body !== undefined) headers.set('content-type', 'application/json');
  for (const [name, value] of Object.entries(extra)) headers.set(name, value);
  if (history.token) headers.set('authorization', `Bearer ${history.token}`);
  if (workspace) headers.set('workspace', workspace);
}

let takesCacheOption: boolean | undefined;

/** Next.js answers from its cache unless told not to. Older workerd dates throw at the option. */
function noStore(): RequestCache | undefined {
  try {
    takesCacheOption ??= Boolean(new Request('https://probe.invalid', { cache: 'no-store' }));
  } catch {
    takesCacheOption = false;
  }
  return takesCacheOption ? 'no-store' : undefined;
}
