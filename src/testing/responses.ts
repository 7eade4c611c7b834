import type { ArmedFault } from './faults.js';
import { Refusal } from './route.js';

export interface Answer {
  status: number;
  headers: Record<string, string>;
  text: string;
}

const TITLES: Record<number, string> = {
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  429: 'Too Many Requests',
  500: 'Internal Server Error',
};

export const success = (status: number, body: unknown): Answer => ({
  status,
  headers: body === undefined ? {} : { 'Content-Type': 'application/json' },
  text: JSON.stringify(body) ?? '',
});

export function problem({ status, errors, headers }: Refusal, traceId: string, now: number): Answer {
  const body = {
    status,
    title: TITLES[status] ?? 'Error',
    errors,
    timestamp: new Date(now).toISOString(),
    traceId,
  };
  return {
    status,
    headers: { 'Content-Type': 'application/problem+json', ...headers },
    text: JSON.stringify(body),
  };
}

export function injected(status: number, { body }: ArmedFault, traceId: string, now: number): Answer {
  if (typeof body === 'string') return { status, headers: {}, text: body };
  if (body !== undefined || status < 300) return success(status, body);
  return problem(new Refusal(status, ['Injected by the mock']), traceId, now);
}

export function toResponse(
  { status, headers: own, text }: Answer,
  traceId: string,
  fault: ArmedFault | undefined,
): Response {
  const headers = new Headers({ ...own, 'X-Service-Trace-Id': traceId });
  for (const [name, value] of Object.entries(fault?.headers ?? {})) headers.set(name, value);
  if (fault?.network !== 'cut') return new Response(text || null, { status, headers });

  const pieces = [new TextEncoder().encode(text.slice(0, text.length / 2))];
  const pull = (controller: ReadableStreamDefaultController<Uint8Array>): void => {
    const piece = pieces.pop();
    if (piece) controller.enqueue(piece);
    else controller.error(new TypeError('terminated'));
  };
  return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), { status, headers });
}
