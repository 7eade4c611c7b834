import { X509Certificate } from 'node:crypto';
import tls from 'node:tls';
import { decodeText } from '../../platform/decode-text.js';
import { variableIn } from '../environment.js';
import { BadInput } from '../errors.js';
import { expandHome } from '../paths.js';
import type { Surroundings } from '../session.js';

const VARIABLE = 'NODE_EXTRA_CA_CERTS';
const PEM = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

/**
 * The usual certificate authorities with the company's, if one is named. Node reads the variable only as it starts,
 * and only PEM. As in Node, a file that cannot be used is a warning: trusting less is safe.
 */
export async function trustedAuthorities({
  env,
  files,
  messages,
}: Surroundings): Promise<tls.SecureContext | undefined> {
  const path = variableIn(env, VARIABLE);
  if (!path) return undefined;
  try {
    const added = certificatesIn(path, await files.readBytes(expandHome(path)));
    return tls.createSecureContext({ ca: [...usualAuthorities(), ...added] });
  } catch (error) {
    if (!(error instanceof BadInput)) throw error;
    messages.tell(`Warning: ${VARIABLE} is ignored. ${error.message}`);
    return undefined;
  }
}

/** From Node 22.15, they can include the system's. */
const usualAuthorities = (): readonly string[] =>
  (tls as { getCACertificates?(): string[] }).getCACertificates?.() ?? tls.rootCertificates;

/** Any number in PEM, or one in DER, which is what Windows exports by default. */
function certificatesIn(path: string, bytes: Uint8Array): string[] {
  try {
    return (decodeText(bytes)?.match(PEM) ?? [bytes]).map((each) => new X509Certificate(each).toString());
  } catch {
    throw new BadInput(`${path} is not a certificate. Export it as X.509 (.cer or .pem), not .p7b or .pfx.`);
  }
}
