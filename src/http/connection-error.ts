import { cureForLastingCause } from '../errors/lasting-cause.js';
import { redactText } from '../errors/redact.js';
import { clip, isObject } from '../schema/validation.js';

// Name look-up, connecting and the TLS handshake all come before the first byte of a request.
const BEFORE_SENDING =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT|ConnectionRefused|UNABLE_TO_VERIFY_LEAF_SIGNATURE)$|CERT|HANDSHAKE|PROTOCOL_VERSION/;

let connectErrors: WeakSet<object> | undefined;

/** A reset or a TLS error looks the same during a handshake and after it. Only Node's own `fetch` knows which it was. */
export function watchConnections(): void {
  if (connectErrors) return;
  connectErrors = new WeakSet();
  globalThis.process
    ?.getBuiltinModule?.('node:diagnostics_channel')
    ?.subscribe('undici:client:connectError', (message) => {
      if (isObject(message) && isObject(message['error'])) connectErrors?.add(message['error']);
    });
}

function rootCause(error: unknown): Record<string, unknown> {
  let root = isObject(error) ? error : {};
  for (let depth = 0; depth < 5 && isObject(root['cause']); depth++) root = root['cause'];
  return root;
}

function cameBeforeSending(error: Record<string, unknown>): boolean {
  const { code, syscall, errors } = error;
  if (Array.isArray(errors) && errors.length > 0)
    return errors.every((each) => cameBeforeSending(rootCause(each)));
  return connectErrors?.has(error) || syscall === 'connect' || BEFORE_SENDING.test(String(code));
}

export function explainConnectionError(
  error: unknown,
  secrets: readonly string[],
): { message: string; cause: Error; neverOpened: boolean; mayPass: boolean } {
  const root = rootCause(error);
  const code = typeof root['code'] === 'string' ? clip(root['code'], 60) : undefined;
  const reason = clip(redactText(String(root['message'] || code || 'no reason given'), secrets));
  const neverOpened = cameBeforeSending(root);
  // A copy, because the original may hold the request with its token.
  const cause = Object.assign(new Error(reason), { code });
  const cure = neverOpened ? cureForLastingCause(cause) : undefined;
  const message = neverOpened
    ? `could not connect (${reason}). ${cure ?? 'Check the network, any proxy, and region or baseUrl.'}`
    : `the connection failed (${reason}).`;
  return { message, cause, neverOpened, mayPass: cure === undefined };
}
