export const REDACTED = '[redacted]';
const SECRET_KEY = /secret|token|^authorization$|^headers$/i;
// For JSON that did not parse, and for secrets that this client never held.
const SECRET_IN_TEXT =
  /((?:secret|token)\\?"\s*:\s*\\?")(?:[^"\\]|\\.){0,4096}|("headers"\s*:\s*\{)[^}]*|(Bearer )[\w.~+/=-]{16,}|\beyJ[\w-]+\.[\w-]+\.[\w-]*/gi;
const MAX_DEPTH = 32;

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

/** A copy of decoded JSON that is safe to put in an error. Every value keeps its type. */
export function redact(json: unknown, secrets: readonly string[]): unknown {
  function copy(value: unknown, isSecret: boolean, depth: number): unknown {
    if (typeof value === 'string') return isSecret ? REDACTED : redactText(value, secrets);
    if (depth > MAX_DEPTH) return REDACTED;
    if (Array.isArray(value)) return value.map((item) => copy(item, isSecret, depth + 1));
    if (typeof value !== 'object' || value === null) return isSecret && typeof value === 'number' ? 0 : value;
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [
        // A short secret could be an ordinary word, and blank the name of a field.
        key.length > 16 ? redactText(key, secrets) : key,
        copy(item, isSecret || SECRET_KEY.test(key), depth + 1),
      ]),
    );
  }
  return copy(json, false, 0);
}
