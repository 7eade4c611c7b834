import { sleep } from '../async/abort.js';
import { Fault } from '../http/fault.js';
import { headerNumber, retryAfterMs } from '../http/reply.js';
import type { Stage } from '../http/stage.js';
import type { Gate } from './gate.js';

/** Holds a slot for the length of one attempt. After a 429 the request may try again, unless it has waited enough. */
export const limit =
  (gate: Gate): Stage =>
  async (request, next) => {
    const { history } = request;
    const { attempts } = history;
    const attempt = await gate.enter(request);
    try {
      return await next(request);
    } catch (error) {
      if (!attempt.refusal || !(error instanceof Fault)) throw error;
      const { waitMs, tooLong } = attempt.refusal;
      error.details.retryAfterMs = waitMs;
      throw Object.assign(error, tooLong ? { message: tooLong.message } : { retryIsFree: true });
    } finally {
      const wasAnswered = history.attempts > attempts && history.wire.status !== undefined;
      gate.leave(request, wasAnswered && !attempt.refusal);
    }
  };

/** A pause can begin while a request that has its slot waits for a token. */
export const waitOutPause =
  (gate: Gate): Stage =>
  async (request, next) => {
    while (gate.pausedMs(request) > 0) await sleep(gate.pausedMs(request), request.signal);
    return next(request);
  };

/** Reports a 429 to the gate as soon as it comes. */
export const pauseOn429 =
  (gate: Gate): Stage =>
  async (request, next) => {
    const reply = await next(request);
    const { status, headers, traceId } = reply;
    if (status !== 429) return reply;
    const limit = headerNumber(headers, 'x-rate-limit-limit');
    const { beganPause, waitMs, workspaceOnly } = gate.refuse(request, retryAfterMs(headers), limit);
    const pause = { attempt: request.history.attempts, waitMs, limit, traceId };
    if (beganPause)
      request.emit?.({ type: 'rate_limit_pause', ...pause, ...(workspaceOnly && { workspaceOnly }) });
    return reply;
  };
