import type { CallWatcher } from '../async/watch-call.js';
import { afterAttempt } from './outcome.js';
import type { ApiRequest, Stage } from './stage.js';

/** Counts each attempt, notes what it did at the service, and reports it to `onEvent` and to a job that watches. */
export const observe: Stage = (request: ApiRequest & { watcher?: CallWatcher }, next) =>
  request.watcher ? request.watcher.attempt(() => logAttempt(request, next)) : logAttempt(request, next);

const logAttempt: Stage = async (request, next) => {
  const { method, path, history, emit, signal } = request;
  signal?.throwIfAborted();
  const attempt = ++history.attempts;
  const sentAt = performance.now();
  history.wire = { sent: false };
  emit?.({ type: 'request', attempt, method, path, queuedMs: sentAt - history.queuedAt });
  try {
    return await next(request);
  } finally {
    history.outcome = afterAttempt(history.outcome, history.wire);
    const { status, traceId } = history.wire;
    if (status)
      emit?.({
        type: 'response',
        attempt,
        method,
        path,
        status,
        durationMs: performance.now() - sentAt,
        traceId,
      });
  }
};
