import { sleep } from '../async/abort.js';
import { Fault } from '../http/fault.js';
import { headerNumber, retryAfterMs } from '../http/reply.js';
import type { Stage } from '../http/stage.js';
import type { Gate } from './gate.js';

/** Holds a turn for the length of one attempt. After a 429 the request may try again, unless it has waited enough. */
export const limit =
  (gate: Gate): Stage =>
  async (request, next) => {
    const { history } = request;
    const { attempts } = history;
    const turn = await gate.enter(request);
    history.turn = turn;
    try {
      return await next(request);
    } catch (error) {
      if (!turn.refused || !(error instanceof Fault)) throw error;
      const { waitMs, tooLong } = turn.refused;
      error.details.retryAfterMs = waitMs;
      throw Object.assign(error, tooLong ? { message: tooLong.message } : { cured: true });
    } finally {
      const wasAnswered = history.attempts > attempts && history.wire.status !== undefined;
      gate.leave(turn, wasAnswered && !turn.refused);
    }
  };

/** A pause can begin while a request that has its turn waits for a token. */
export const waitOutPause =
  (gate: Gate): Stage =>
  async (request, next) => {
    const { turn } = request.history;
    while (turn && gate.pausedMs(turn) > 0) await sleep(gate.pausedMs(turn), request.signal);
    return next(request);
  };

/** Tells the gate of a 429 as soon as it comes. */
export const pauseOn429 =
  (gate: Gate): Stage =>
  async (request, next) => {
    const reply = await next(request);
    const { turn, startedAt, attempts: attempt } = request.history;
    const { status, headers, traceId } = reply;
    if (turn && status === 429) {
      const limit = headerNumber(headers, 'x-rate-limit-limit');
      turn.refused = gate.refused(
        turn,
        startedAt,
        retryAfterMs(headers),
        Math.floor(limit ?? 0) || undefined,
      );
      const { beganPause, waitMs, workspaceOnly } = turn.refused;
      if (beganPause)
        request.emit?.({
          type: 'rate_limit_pause',
          attempt,
          waitMs,
          limit,
          traceId,
          ...(workspaceOnly && { workspaceOnly }),
        });
    }
    return reply;
  };
