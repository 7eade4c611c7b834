/**
 * A private call option, through which a job learns that a write has begun. A symbol survives a spread and
 * passes the check for unknown options. It is registered, because each CommonJS entry has its own copy.
 */
export const WATCH_WRITE: unique symbol = Symbol.for('workspace-security-sdk.watchWrite');

export interface WatchWrite {
  /** Called as a write begins. Gives the function to call as it ends. */
  [WATCH_WRITE]?: () => (failure: { error: unknown } | undefined) => void;
}
