/**
 * A private method of an `onEvent` listener, through which the command hears of waits for a cap. They are no
 * event, since a capped client waits before most requests.
 */
export const ON_CAP_WAIT: unique symbol = Symbol.for('workspace-security-sdk.onCapWait');

export interface WatchCap {
  /** Called, often, with how long the next request must wait for room. */
  [ON_CAP_WAIT]?: (waitMs: number) => void;
}
