export const HEADERS = {
  id: 'x-coro-hook-id',
  type: 'x-coro-hook-type',
  signature: 'x-coro-signature',
} as const;

const utf8 = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

const keyFor = (secret: string, use: KeyUsage): Promise<CryptoKey> =>
  crypto.subtle.importKey('raw', utf8(secret), { name: 'HMAC', hash: 'SHA-256' }, false, [use]);

export async function sign(id: string, secret: string, encoding: 'hex' | 'base64'): Promise<string> {
  const bytes = new Uint8Array(await crypto.subtle.sign('HMAC', await keyFor(secret, 'sign'), utf8(id)));
  if (encoding === 'base64') return btoa(String.fromCharCode(...bytes));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** Names a secret in a store. It is part of a signature, so it signs nothing. */
export const secretId = async (secret: string): Promise<string> =>
  (await sign('workspace-security-sdk:secret-id', secret, 'hex')).slice(0, 24);

/** Web Crypto's `verify` compares in constant time. Every secret is tried, so timing does not show which fits. */
export async function isSignedBy(
  id: string,
  signature: string,
  secrets: readonly string[],
): Promise<boolean> {
  const bytes = decode(signature);
  if (!bytes) return false;
  const checks = secrets.map(async (secret) =>
    crypto.subtle.verify('HMAC', await keyFor(secret, 'verify'), bytes, utf8(id)),
  );
  return (await Promise.all(checks)).includes(true);
}

/** The service does not say how it encodes the 32 bytes. */
function decode(signature: string): Uint8Array<ArrayBuffer> | undefined {
  if (/^[\da-f]{64}$/i.test(signature))
    return Uint8Array.from(signature.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  if (!/^[\w+/-]{43}=?$/.test(signature)) return undefined;
  return Uint8Array.from(atob(signature.replaceAll('-', '+').replaceAll('_', '/')), (character) =>
    character.charCodeAt(0),
  );
}
