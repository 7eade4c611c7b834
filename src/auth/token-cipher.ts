import * as z from 'zod';
import { HeaderValue } from '../schema/validation.js';
import type { Token } from './token-request.js';

// Stored data: a change to these shapes, or to what is derived from the secret, needs a new version.
const Entry = z.object({ version: z.literal(2), jwe: z.string() });
const Claims = z.object({ accessToken: HeaderValue, renewAt: z.number() });

const KEY_BYTES = 32;
const ID_BYTES = 12;

export interface TokenCipher {
  /** Differs for each secret, and reveals neither the secret nor the key. */
  secretId: string;
  encrypt(token: Token): Promise<z.infer<typeof Entry>>;
  /** Rejects unless the entry was made by `encrypt`, with the same secret and `client`. */
  decrypt(entry: unknown): Promise<Token>;
}

/** Makes stored tokens useless without the secret. `client` names whose tokens they are. */
export async function tokenCipher(secret: string, client: string): Promise<TokenCipher> {
  // Loaded here, so that a client with no tokenStore starts sooner.
  const [{ EncryptJWT }, { jwtDecrypt }, base64url] = await Promise.all([
    import('jose/jwt/encrypt'),
    import('jose/jwt/decrypt'),
    import('jose/base64url'),
  ]);
  const utf8 = new TextEncoder();
  const material = await crypto.subtle.importKey('raw', utf8.encode(secret), 'HKDF', false, ['deriveBits']);
  const hkdf = {
    name: 'HKDF',
    hash: 'SHA-256',
    salt: utf8.encode(client),
    info: utf8.encode('token entry 2'),
  };
  const derived = new Uint8Array(await crypto.subtle.deriveBits(hkdf, material, (KEY_BYTES + ID_BYTES) * 8));
  const key = derived.slice(0, KEY_BYTES);

  return {
    secretId: base64url.encode(derived.slice(KEY_BYTES)),
    async encrypt({ accessToken, renewAt }) {
      const claims = new EncryptJWT({ accessToken, renewAt });
      return {
        version: 2,
        jwe: await claims.setProtectedHeader({ alg: 'dir', enc: 'A256GCM' }).encrypt(key),
      };
    },
    async decrypt(entry) {
      const { payload } = await jwtDecrypt(Entry.parse(entry).jwe, key, { keyManagementAlgorithms: ['dir'] });
      return { ...Claims.parse(payload), source: 'store' };
    },
  };
}
