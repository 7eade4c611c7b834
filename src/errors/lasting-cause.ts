import { ConnectionError } from './classes.js';

/** Reasons for a failed connection that no retry cures, each with what does. They match the code and the message. */
const CURES: [RegExp, string][] = [
  [
    /SELF_SIGNED_CERT|UNABLE_TO_VERIFY_LEAF_SIGNATURE|UNABLE_TO_GET_ISSUER_CERT/,
    "The certificate is not trusted. If your network inspects HTTPS, set NODE_EXTRA_CA_CERTS to the file of your company's root certificate.",
  ],
  [/CERT_HAS_EXPIRED|CERT_NOT_YET_VALID/, "Check this machine's date, and the certificate's."],
  // Trying a wrong password again could lock its account.
  [
    /proxy.*(answered |\()407\b/i,
    "Check the user and password in the proxy's URL, which are not the API's credentials.",
  ],
  [/proxy.*(answered |\()403\b/i, "Ask the proxy's administrator to allow this host."],
];

export const cureForLastingCause = ({ code, message }: Error & { code?: unknown }): string | undefined =>
  CURES.find(([pattern]) => pattern.test(`${code} ${message}`))?.[1];

/** Whether every other call would fail to connect in the same way, however long it waited. */
export const hasLastingCause = (error: unknown): boolean =>
  error instanceof ConnectionError &&
  error.cause instanceof Error &&
  cureForLastingCause(error.cause) !== undefined;
