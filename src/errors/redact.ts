export const REDACTED = '[redacted]';
/** A token that only marks a place in a list is no secret, and the next request needs it. */
export const SECRET_KEY = /secret|(?<!(page|next|continuation|cursor)[_-]?)token|^authorization$|^headers$/i;
// For JSON that did not parse, and for secrets that this client never held.
const SECRET_IN_TEXT =
  /((?:secret|token)\\?"\s*:\s*\\?")(?:[^"\\]|\\.){0,4096}|("headers"\s*:\s*\{)[^}]*|(Bearer )[\w.~+/=-]{16,}|\beyJ[\w-]+\.[\w-]+\.[\w-]*/gi;
// In JSON that did not parse, a slash may be escaped.
const URL_IN_TEXT =
  /(https?:(?:\\?\/){2})(?:[^\s"<>/?#]*@)?([^\s"<>/?#\\]*)(\\?\/(?![^\s"<>]))?([^\s"<>]*)/gi;
const MAX_DEPTH = 32;
/** A shorter part of a URL, such as `services`, is more likely a word that a message needs than a key. */
const MIN_KEY_LENGTH = 12;

/** Cuts each URL down to its scheme, host and port. Whoever has the rest of a webhook's URL can often post to it. */
export const redactUrls = (text: string): string =>
  text.replace(
    URL_IN_TEXT,
    (_, scheme: string, host: string, loneSlash = '', rest = '') =>
      `${scheme}${host}${rest ? `/${REDACTED}` : loneSlash}`,
  );

/** The parts of a webhook's URL that a service may quote by themselves: as given, encoded and decoded. */
function secretsInUrl(url: string): string[] {
  if (!URL.canParse(url)) return [];
  const { password, pathname, search, searchParams } = new URL(url);
  const asGiven = url.replace(/^[^/]*\/\/[^/?#]*/, '');
  const parts = [...`${asGiven}/${pathname}`.split(/[/?#&=]/), ...searchParams.values()];
  return [asGiven, pathname + search, pathname, search.slice(1), password]
    .filter((text) => text.length > 1)
    .concat(parts.filter((part) => part.length >= MIN_KEY_LENGTH))
    .flatMap((text) => [text, percentDecoded(text)]);
}

function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** What no error may repeat of a webhook that is written. Any other body has none of these fields. */
export function webhookSecrets(body: unknown): string[] {
  const { secret, headers, url } = Object(body) as Record<string, unknown>;
  const urlParts = typeof url === 'string' ? secretsInUrl(url) : [];
  return [secret, ...Object.values(Object(headers)), ...urlParts].filter((each) => typeof each === 'string');
}

export function redactText(text: string, secrets: readonly string[]): string {
  let clean = text;
  // No form of a secret is shorter than the secret, and a trace id is shorter than most.
  for (const secret of secrets.filter((each) => each && each.length <= text.length)) {
    const escaped = JSON.stringify(secret).slice(1, -1);
    const inUrl = new URLSearchParams({ s: secret }).toString().slice(2);
    for (const form of new Set([secret, escaped, inUrl, inUrl.replaceAll('+', '%20')])) {
      // A tiny secret would otherwise blank parts of ordinary words.
      clean = clean.replaceAll(/^\w{1,5}$/.test(form) ? new RegExp(`\\b${form}\\b`, 'g') : form, REDACTED);
    }
  }
  return clean.replace(SECRET_IN_TEXT, `$1$2$3${REDACTED}`);
}

/** A copy of a reply's body that is safe to put in an error. Any URL in it may be a webhook's. Every value keeps its type. */
export function redact(json: unknown, secrets: readonly string[]): unknown {
  function copy(value: unknown, isSecret: boolean, depth: number): unknown {
    if (typeof value === 'string') return isSecret ? REDACTED : redactText(redactUrls(value), secrets);
    if (depth > MAX_DEPTH) return REDACTED;
    if (Array.isArray(value)) return value.map((item) => copy(item, isSecret, depth + 1));
    if (typeof value !== 'object' || value === null) return isSecret && typeof value === 'number' ? 0 : value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        // A short secret could be an ordinary word, and blank the name of a field.
        key.length > 16 ? redactText(redactUrls(key), secrets) : key,
        copy(item, isSecret || SECRET_KEY.test(key), depth + 1),
      ]),
    );
  }
  return copy(json, false, 0);
}
