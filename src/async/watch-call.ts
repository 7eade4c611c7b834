/**
 * A private call option, through which a job follows a call. A symbol survives a spread and passes the check
 * for unknown options. It is registered, because each CommonJS entry has its own copy of this file.
 */
export const WATCH_CALL: unique symbol = Symbol.for('workspace-security-sdk.watchCall');

export interface WatchCall {
  /** Called as a call starts. */
  [WATCH_CALL]?: (call: WatchedCall) => CallWatcher;
}

export interface WatchedCall {
  /** What a write has done so far, apart from an attempt that is in flight. A read has none. */
  readonly outcome?: string | undefined;
}

export interface CallWatcher {
  /** Wraps a request, with its waits for a token, a turn or a retry. */
  request<Reply>(send: () => Promise<Reply>): Promise<Reply>;
  /** Wraps one attempt of that request, after its waits. */
  attempt<Reply>(send: () => Promise<Reply>): Promise<Reply>;
  end(end: WatchedEnd, failure: { error: unknown } | undefined): void;
}

export interface WatchedEnd extends WatchedCall {
  callId: string;
  code: string | undefined;
  traceId: string | undefined;
}
