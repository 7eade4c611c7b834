import type { ApiRequest } from '../http/stage.js';
import { hasMethods } from '../schema/validation.js';
import type { Budget } from './budget.js';
import type { Dates } from './ledger.js';

/** At most `limit` requests in any `windowMs`. */
export interface RateLimit {
  limit: number;
  windowMs: number;
}

/** Shares a rate limit between processes. Get one from `redisLimiter`: what is inside it is not public. */
export interface Limiter {
  readonly kind: 'workspace-security-sdk limiter';
}

/** What a shared limit needs of one client's gate. */
export interface Member {
  /** The credentials' budget, which takes on the shared pace. */
  readonly budget: Budget;
  readonly cap: RateLimit | undefined;
  firstWaiting(): ApiRequest | undefined;
  /** How many requests could start now. */
  wanted(): number;
  /** An answer has come, so requests may be able to start. */
  wake(): void;
  /** Another process met a 429. Returns whether that began a pause here. */
  pause(waitMs: number): boolean;
  /** Gives the pace to the only workspace that was refused. Returns false if there were more. */
  narrowPace(): boolean;
}

/** One client's side of a shared limit. Nothing here throws or starts a timer. */
export interface Share {
  /** Gives 0 if a request may start. Otherwise it says when to call again, unless it wakes the gate sooner. */
  waitMs(now: number): number;
  /** There is none while the shared limit is out of reach. */
  takeTicket(): string | undefined;
  settle(ticket: string, dates: Dates): void;
  publishPause(): void;
}

export interface Openable extends Limiter {
  open(name: string, member: Member): Share;
}

export const isLimiter = (value: unknown): value is Limiter =>
  hasMethods(value, 'open') && (value as Limiter).kind === 'workspace-security-sdk limiter';

export const openLimiter =
  (limiter: Limiter, baseUrl: string, clientId: string | undefined) =>
  (member: Member): Share =>
    (limiter as Openable).open(JSON.stringify([baseUrl, clientId]), member);
