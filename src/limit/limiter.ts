import { hasMethods } from '../schema/validation.js';

/** At most `limit` requests in any `windowMs`. */
export interface RateLimit {
  limit: number;
  windowMs: number;
}

/** Shares a rate limit between processes. Get one from `redisLimiter`: what is inside it is not public. */
export interface Limiter {
  readonly kind: 'workspace-security-sdk limiter';
}

/** What processes share. A ticket is one request's room in the cap. No time is a date, so clocks may differ. */
export interface SharedRecord {
  /** Books as many tickets as fit, in order, and none during a pause. `waitMs` is until the next may fit. */
  book(tickets: string[], cap?: RateLimit): Promise<{ booked: number; waitMs: number; isPaused: boolean }>;
  /** Counts a ticket from now on, or frees it if it was not used. */
  settle(ticket: string, wasUsed: boolean): Promise<unknown>;
  pause(waitMs: number): Promise<unknown>;
}

export interface OpenableLimiter extends Limiter {
  open(name: string): SharedRecord;
}

export const isLimiter = (value: unknown): value is Limiter =>
  hasMethods(value, 'open') && (value as Limiter).kind === 'workspace-security-sdk limiter';

export const openLimiter = (limiter: Limiter, baseUrl: string, clientId: string | undefined): SharedRecord =>
  (limiter as OpenableLimiter).open(JSON.stringify([baseUrl, clientId]));
