import { SignJWT } from 'jose/jwt/sign';
import { jwtVerify } from 'jose/jwt/verify';
import * as z from 'zod';
import { parse, Required, refuse } from './route.js';
import type { Tree } from './tree.js';

const TokenRequest = z.object({
  client_id: Required,
  client_secret: Required,
  audience: Required,
  grant_type: z.literal('client_credentials'),
});

const CLIENT_PREFIX = 'mock-client-';

/** Every workspace has credentials, which reach it and all below it. */
export const credentialsFor = (workspaceId: string) => ({
  clientId: CLIENT_PREFIX + workspaceId,
  clientSecret: `mock-secret-${workspaceId}`,
});

const LIFETIME_SECONDS = 86_400;

const newKey = (): Promise<CryptoKey> =>
  crypto.subtle.generateKey({ name: 'HMAC', hash: 'SHA-256' }, false, ['sign', 'verify']);

export class Tokens {
  #key = newKey();

  async issue(body: unknown, tree: Tree, now: number): Promise<object> {
    const { client_id, client_secret, audience } = parse(TokenRequest, body);
    const sub = client_id.slice(CLIENT_PREFIX.length);
    const { clientId, clientSecret } = credentialsFor(sub);
    if (!tree.byId.has(sub) || client_id !== clientId || client_secret !== clientSecret)
      refuse(401, 'These client credentials are not known');
    const iat = Math.floor(now / 1000);
    const exp = Math.ceil(now / 1000) + LIFETIME_SECONDS;
    const token = await new SignJWT({ sub, aud: audience, jti: crypto.randomUUID(), iat, exp })
      .setProtectedHeader({ alg: 'HS256' })
      .sign(await this.#key);
    return { access_token: token, token_type: 'Bearer', expires_in: LIFETIME_SECONDS };
  }

  /** Gives the top of the tree that the token reaches. */
  async verify(authorization: string | null, now: number): Promise<string> {
    const token = /^Bearer (.+)$/.exec(authorization ?? '')?.[1] ?? '';
    const verified = await jwtVerify(token, await this.#key, { currentDate: new Date(now) }).catch(
      () => undefined,
    );
    return verified?.payload.sub ?? refuse(401, 'The token is missing, expired or revoked');
  }

  revokeAll(): void {
    this.#key = newKey();
  }
}
