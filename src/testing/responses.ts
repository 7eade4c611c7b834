import type { ArmedFault } from './faults.js';
import { Refusal } from './route.js';

const TITLES: Record<number, string> = {
  400: 'Bad Request',
  401: 'Unauthorized',
  403: 'Forbidden',
  404: 'Not Found',
  429: 'Too Many Requests',
  500: 'Internal Server Error',
};

export const success = (status: number, body: unknown): Response =>
  body === undefined ? new Response(null, { status }) : Response.json(body, { status });

export const problem = ({ status, errors, headers }: Refusal, traceId: string, now: number): Response =>
  Response.json(
    { status, title: TITLES[status] ?? 'Error', errors, timestamp: new Date(now).toISOString(), traceId },
    { status, headers: { 'Content-Type': 'application/problem+json', ...headers } },
  );

export function injected(status: number, { body }: ArmedFault, traceId: string, now: number): Response {
  if (typeof body === 'string') return new Response(body || null, { status });
  if (body !== undefined || status < 300) return success(status, body);
  return problem(new Refusal(status, ['Injected by the mock']), traceId, now);
}

/** The same reply, with a connection that drops halfway through its body. */
export async function cutShort(response: Response): Promise<Response> {
  const bytes = new Uint8Array(await response.arrayBuffer());
  const body = new ReadableStream({
    start: (controller) => controller.enqueue(bytes.subarray(0, bytes.length / 2)),
    pull: (controller) => controller.error(new TypeError('terminated')),
  });
  return new Response(body, response);
}
