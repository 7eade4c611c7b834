import type { ApiRequest } from '../http/stage.js';

type Workspace = ApiRequest['workspace'];

// A service that rounds its waits down says 0 for anything under a second.
const DEFAULT_WAIT_MS = 1000;
const LONGEST_BACKOFF_MS = 30_000;

/** What a 429 led to. */
export interface PauseResult {
  waitMs: number;
  beganPause: boolean;
  workspaceOnly?: boolean;
  /** The workspace had waited out a 429, and has had nothing accepted since. */
  isRepeat?: boolean;
  /** Whether this wait would take a call past `maxRateLimitWaitMs`. */
  isTooLongFor(request: ApiRequest): boolean;
}

class Pause {
  until = Number.NEGATIVE_INFINITY;
  /** The time in pauses since a request was last accepted, to the end of this one. */
  totalMs = 0;

  constructor(readonly maxWaitMs: number) {}

  /** Returns whether this began a pause. One that no call may wait for is not kept, so it disables nothing. */
  extend(waitMs: number, sentAt: number, now: number): boolean {
    if (waitMs > this.maxWaitMs || now + waitMs <= this.until) return false;
    const isNew = now >= this.until;
    this.totalMs += now + waitMs - Math.max(sentAt, this.until);
    this.until = now + waitMs;
    return isNew;
  }

  waitedMs(now: number): number {
    return Math.max(0, this.totalMs - Math.max(0, this.until - now));
  }

  isTooLong({ history }: ApiRequest, waitMs: number, now: number): boolean {
    return Math.min(this.waitedMs(now), now - history.startedAt) + waitMs > this.maxWaitMs;
  }
}

/** A 429 pauses everyone, unless its workspace is refused twice in a row while others get through. */
export class Pauses {
  readonly #everyone: Pause;
  /** The workspaces whose latest reply was a 429, with how things stood at the first in that row. */
  readonly #refused = new Map<Workspace, { pause: Pause; at: number; accepted: number }>();
  readonly #refusedSinceAccepted = new Set<Workspace>();
  #accepted = 0;

  constructor(maxWaitMs: number) {
    this.#everyone = new Pause(maxWaitMs);
  }

  everyoneMs(now: number): number {
    return Math.max(0, this.#everyone.until - now);
  }

  workspaceMs(workspace: Workspace, now: number): number {
    return Math.max(0, (this.#refused.get(workspace)?.pause.until ?? now) - now);
  }

  accept(workspace: Workspace): void {
    this.#accepted++;
    this.#everyone.totalMs = 0;
    this.#refused.delete(workspace);
    this.#refusedSinceAccepted.clear();
  }

  refuse(workspace: Workspace, sentAt: number, askedMs: number | undefined, now: number): PauseResult {
    const everyone = this.#everyone;
    const first = { pause: new Pause(everyone.maxWaitMs), at: now, accepted: this.#accepted };
    const own = this.#refused.get(workspace) ?? first;
    this.#refused.set(workspace, own);
    const isRepeat = sentAt > own.at;
    // Under a tight limit, many are refused while one gets through. That does not single any of them out.
    const workspaceOnly = isRepeat && this.#accepted - own.accepted >= this.#refused.size;
    if (!workspaceOnly) this.#refusedSinceAccepted.add(workspace);

    // With no wait named, waiting as long again as so far doubles it each time.
    const backoffMs = Math.min(Math.round(own.pause.waitedMs(now) / 1000) * 1000, LONGEST_BACKOFF_MS);
    const waitMs = (askedMs ?? backoffMs) || DEFAULT_WAIT_MS;
    const beganOwnPause = own.pause.extend(waitMs, sentAt, now);
    const beganPause = workspaceOnly ? beganOwnPause : everyone.extend(waitMs, sentAt, now);
    // One broken workspace must not fail the calls of the others, so that takes two.
    const failsOthers = !workspaceOnly && this.#refusedSinceAccepted.size > 1;
    const isTooLongFor = (request: ApiRequest): boolean =>
      (request.workspace === workspace && own.pause.isTooLong(request, waitMs, now)) ||
      (failsOthers && everyone.isTooLong(request, waitMs, now));
    return { waitMs, beganPause, workspaceOnly, isRepeat, isTooLongFor };
  }

  /** Another process met a 429. */
  adopt(waitMs: number, now: number): PauseResult {
    const beganPause = this.#everyone.extend(waitMs, now, now);
    return { waitMs, beganPause, isTooLongFor: (request) => this.#everyone.isTooLong(request, waitMs, now) };
  }
}
