// An onEvent listener that makes one OpenTelemetry span of each call: new SecurityApiClient({ onEvent: spansFor(tracer) })
import { type Span, SpanKind, SpanStatusCode, type Tracer } from '@opentelemetry/api';
import type { ClientEvent } from 'workspace-security-sdk';

export function spansFor(tracer: Tracer): (event: ClientEvent) => void {
  const open = new Map<string, Span>();
  return (event) => {
    if (event.type === 'token_refresh') return;
    const { type, callId, operation, workspace } = event;
    // The call began before its first event, by the time that it waited.
    const startTime =
      Date.now() - (type === 'request' ? event.queuedMs : type === 'call_end' ? event.durationMs : 0);
    // Not CLIENT, which is for one request: a call may take several, or none.
    const span =
      open.get(callId) ??
      tracer.startSpan(operation, { kind: SpanKind.INTERNAL, startTime, attributes: { workspace } });
    open.set(callId, span);
    if (type !== 'call_end') return void span.addEvent(type, { attempt: event.attempt });

    const { code, attempts, outcome, status, traceId } = event;
    span.setAttributes({
      attempts,
      outcome,
      'error.type': code,
      'http.response.status_code': status,
      'service.trace_id': traceId,
    });
    if (code) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end();
    open.delete(callId);
  };
}
