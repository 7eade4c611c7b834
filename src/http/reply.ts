import { redactText } from '../errors/redact.js';
import { clip } from '../schema/validation.js';

export interface Reply {
  status: number;
  headers: Headers;
  traceId: string | undefined;
  text: string;
}

/** JSON where the text is JSON. The service also sends empty bodies and unquoted status names. */
export function decodeBody(text: string): unknown {
  try {
    return text === '' ? undefined : JSON.parse(text);
  } catch {
    return text;
  }
}

/** A gateway may echo anything that was sent. */
export const cleanTraceId = (
  text: string | null | undefined,
  secrets: readonly string[],
): string | undefined => (text ? clip(redactText(text, secrets), 128) : undefined);

export function headerNumber(headers: Headers, name: string): number | undefined {
  const text = headers.get(name) ?? '';
  return /^\d{1,30}(\.\d+)?$/.test(text) ? Number(text) : undefined;
}

export function retryAfterMs(headers: Headers): number | undefined {
  const seconds =
    headerNumber(headers, 'x-rate-limit-retry-after-seconds') ?? headerNumber(headers, 'retry-after');
  if (seconds !== undefined) return Math.ceil(seconds * 1000);
  const date = headers.get('retry-after') ?? '';
  // Against the service's clock where it is given, since ours may be wrong.
  const waitMs = Date.parse(date) - (Date.parse(headers.get('date') ?? '') || Date.now());
  return date.endsWith('GMT') && waitMs > 0 ? waitMs : undefined;
}
