import type { ErrorCode, Issue, Outcome } from '../errors/classes.js';

interface AttemptEvent {
  /** The same on every event of one call. */
  callId: string;
  /** The SDK method, such as `users.list`, or `auth.token` for the token request. */
  operation: string;
  workspace: string | undefined;
  /** Counts from 1. */
  attempt: number;
}

interface WireEvent extends AttemptEvent {
  method: string;
  /** Without the query, which may hold personal data. */
  path: string;
}

/** How a call ended. */
export interface CallEnd {
  callId: string;
  durationMs: number;
  /** Over all the requests of the call. */
  attempts: number;
  /** `undefined` after a success. Otherwise the error's code, `aborted`, or `other` for an error that is not the SDK's. */
  code: ErrorCode | 'aborted' | 'other' | undefined;
  /** On writes only: whether the service made the change. */
  outcome: Outcome | undefined;
  /** Of the last attempt's reply, if one came. */
  status: number | undefined;
  traceId: string | undefined;
}

/**
 * What `onEvent` receives. Later releases may add types. No event holds a secret, a token or a body.
 *
 * A call is one use of one method: all the batches of a `users.add`, or all the pages of one reading of a list. It
 * has exactly one `call_end`, which is its last event. The token request is a call of its own, `auth.token`.
 *
 * `rate_limit_pause` comes once for each pause, however many calls met it, and also for a pause that another process
 * shared. `limiter_unavailable` comes once each time that the `limiter` stops answering.
 */
export type ClientEvent =
  | (WireEvent & { type: 'request'; queuedMs: number })
  | (WireEvent & { type: 'response'; status: number; durationMs: number; traceId: string | undefined })
  | (AttemptEvent & {
      type: 'retry';
      reason: ErrorCode;
      waitMs: number;
      status: number | undefined;
      traceId: string | undefined;
    })
  | (AttemptEvent & {
      type: 'rate_limit_pause';
      waitMs: number;
      limit: number | undefined;
      traceId: string | undefined;
      /** Present when only this workspace is held back. */
      workspaceOnly?: true;
    })
  | (AttemptEvent & { type: 'limiter_unavailable'; message: string })
  | { type: 'token_refresh'; source: 'service' | 'store'; renewInMs: number }
  | (AttemptEvent & { type: 'schema_mismatch'; issues: readonly Issue[]; traceId: string | undefined })
  | (AttemptEvent & CallEnd & { type: 'call_end' });

export type Emit = (event: ClientEvent) => void;

type OwnFields<Event> = Event extends AttemptEvent
  ? Omit<Event, 'callId' | 'operation' | 'workspace'>
  : never;

/** An event of one call, without the fields that name the call. */
export type CallEvent = OwnFields<ClientEvent>;
