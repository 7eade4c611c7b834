import { ON_CAP_WAIT, type WatchCap } from '../../async/watch-cap.js';
import type { ClientEvent } from '../../index.js';
import type { GlobalFlags } from '../flags/global.js';
import type { Messages } from '../output/messages.js';
import { Waits } from './waits.js';

type Listener = (event: ClientEvent) => void;

/** The `onEvent` of the command's clients. */
export function listener({ verbose, rateLimit }: GlobalFlags, messages: Messages): Listener & WatchCap {
  const waits = new Waits(messages, rateLimit !== undefined);
  const log = verbose && requestLog(messages);
  const onEvent: Listener = (event) => {
    log?.(event);
    waits.onEvent(event);
  };
  return Object.assign(onEvent, { [ON_CAP_WAIT]: (waitMs: number) => waits.onCapWait(waitMs) });
}

/** A line for each request as it ends. Events hold no secret, query or body. */
function requestLog(messages: Messages): Listener {
  const unanswered = new Map<string, { request: string; sentAt: number }>();
  const nameOf = ({ method, path, workspace }: ClientEvent & { type: 'request' | 'response' }): string =>
    `${method} ${path}${workspace ? ` in ${workspace}` : ''}`;
  const print = (request: string, result: unknown, ms: number, traceId?: string): void =>
    messages.tell(`${request}: ${result}, ${Math.round(ms)} ms${traceId ? `, trace id ${traceId}` : ''}`);

  return (event) => {
    if (event.type === 'request')
      unanswered.set(event.callId, { request: nameOf(event), sentAt: performance.now() });
    if (event.type !== 'response' && event.type !== 'retry' && event.type !== 'call_end') return;
    const sent = unanswered.get(event.callId);
    unanswered.delete(event.callId);
    if (event.type === 'response') print(nameOf(event), event.status, event.durationMs, event.traceId);
    else if (sent) {
      const reason = event.type === 'retry' ? event.reason : (event.code ?? 'not needed');
      print(sent.request, `no reply (${reason})`, performance.now() - sent.sentAt);
    }
  };
}
