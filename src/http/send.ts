import { onAbort } from '../async/abort.js';
import { ConnectionError, ResponseTooLargeError, TimeoutError } from '../errors/classes.js';
import { readCapped } from '../platform/read-capped.js';
import { isObject } from '../schema/validation.js';
import { explainConnectionError, watchConnections } from './connection-error.js';
import { Fault } from './fault.js';
import { type Fetch, fetchWithKy } from './fetch-with-ky.js';
import { cleanTraceId } from './reply.js';
import type { Send } from './stage.js';

export interface SendSettings {
  baseUrl: string;
  fetch?: Fetch | undefined;
  timeoutMs: number;
  maxResponseBytes: number;
}

// The status has said what matters, so more of an error page than this is not worth reading.
const MAX_ERROR_BYTES = 64 * 1024;

let utf8: TextDecoder | undefined;

/** The end of the chain: sends one request and reads its reply, whatever the status, within one timer. */
export const send =
  (settings: SendSettings): Send =>
  (request) =>
    new Promise((resolve, reject) => {
      const { wireSignal, history, timeoutMs = settings.timeoutMs } = request;
      const { wire, secrets } = history;
      const { baseUrl, maxResponseBytes } = settings;
      const controller = new AbortController();
      const { signal } = controller;
      let response: Response | undefined;
      wireSignal?.throwIfAborted();

      // These settle the promise themselves, because a caller's `fetch` may ignore its signal.
      const timer = setTimeout(() => {
        const message = `no ${response ? 'complete ' : ''}reply within ${timeoutMs / 1000} s (timeoutMs).`;
        fail(new Fault(TimeoutError, message, {}, { transient: true }));
      }, timeoutMs);
      const unsubscribe = onAbort(wireSignal, () => fail(wireSignal?.reason));

      function stopWatching(): void {
        clearTimeout(timer);
        unsubscribe();
      }

      function answer({ status, headers }: Response, bytes?: Uint8Array): void {
        stopWatching();
        utf8 ??= new TextDecoder();
        resolve({ status, headers, traceId: wire.traceId, text: utf8.decode(bytes) });
      }

      function fail(reason: unknown): void {
        if (response && reason instanceof Fault) {
          // A refusal stands without its explanation.
          if (!response.ok) answer(response);
          Object.assign(reason.details, { status: wire.status, traceId: wire.traceId });
        }
        reject(reason);
        stopWatching();
        controller.abort();
      }

      // The signal goes straight to `fetch`: one that goes through ky can be lost to garbage collection.
      const fetch: Fetch = (url, init) => {
        signal.throwIfAborted();
        watchConnections();
        wire.sent = true;
        init.signal = signal;
        return (settings.fetch ?? globalThis.fetch)(url, init);
      };

      async function exchange(): Promise<void> {
        response = await fetchWithKy(baseUrl, request, fetch);
        const { status, headers, ok, body } = response;
        wire.status = status;
        wire.traceId = cleanTraceId(
          headers.get('x-service-trace-id') || headers.get('x-coro-trace-id'),
          secrets,
        );
        const room = ok ? maxResponseBytes : Math.min(maxResponseBytes, MAX_ERROR_BYTES);
        // The platform's own `fetch` ends the body on an abort.
        const { bytes, tooLarge } = await readCapped(body, room, settings.fetch && signal);
        if (!(tooLarge && ok)) return answer(response, bytes);
        const message = `the reply is larger than maxResponseBytes (${maxResponseBytes}). Raise it, or lower pageSize.`;
        fail(new Fault(ResponseTooLargeError, message));
      }

      exchange().catch((error: unknown) => {
        if (signal.aborted) return;
        // Next.js throws this from `fetch` to learn that a route is dynamic, and must get it back.
        const isForNext = isObject(error) && error['digest'] === 'DYNAMIC_SERVER_USAGE';
        const { message, cause, neverOpened, mayPass } = explainConnectionError(error, secrets);
        if (isForNext || (neverOpened && !response)) wire.sent = false;
        fail(isForNext ? error : new Fault(ConnectionError, message, { cause }, { transient: mayPass }));
      });
    });
