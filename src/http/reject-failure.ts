import * as errors from '../errors/classes.js';
import { Problem } from '../errors/problem.js';
import { redact, redactText } from '../errors/redact.js';
import { clip, isObject } from '../schema/validation.js';
import { type ErrorClass, Fault } from './fault.js';
import { cleanTraceId, decodeBody, headerNumber, retryAfterMs } from './reply.js';
import type { Stage } from './stage.js';

const CLASSES: Record<number, ErrorClass> = {
  400: errors.BadRequestError,
  401: errors.AuthenticationError,
  403: errors.PermissionDeniedError,
  404: errors.NotFoundError,
  429: errors.RateLimitError,
};

/** Turns any status outside 2xx into a `Fault`. */
export const rejectFailure: Stage = async (request, next) => {
  const reply = await next(request);
  const { status, headers } = reply;
  if (status >= 200 && status < 300) return reply;

  const { secrets } = request.history;
  const body = redact(decodeBody(reply.text), secrets);
  const problem = isObject(body) ? Problem.parse(body) : undefined;
  const explanation = status < 400 ? redirection(headers, secrets) : excerpt(body, problem);
  const traceId = reply.traceId ?? cleanTraceId(problem?.traceId, secrets);
  const fault = new Fault(
    CLASSES[status] ?? (status >= 500 ? errors.ServerError : errors.ApiError),
    `the service answered ${status}${explanation && ` (${explanation})`}.`,
    { status, problem, traceId, retryAfterMs: retryAfterMs(headers) },
    { transient: status >= 500 || status === 408 },
  );
  fault.statedLimit = headerNumber(headers, 'x-rate-limit-limit');
  throw fault;
};

function redirection(headers: Headers, secrets: readonly string[]): string {
  // A sign-in page's address often carries credentials before the host or after the path.
  const target = headers.get('location')?.replace(/[?#].*|(?<=\/\/)[^/]*@/g, '');
  return target
    ? `a redirect to ${clip(redactText(target, secrets))}, which is not followed; check region or baseUrl`
    : '';
}

function excerpt(body: unknown, problem: Problem | undefined): string {
  const stated = [problem?.title, problem?.['detail'], ...(problem?.errors ?? [])].filter(Boolean);
  const parts = stated.length > 0 ? stated : [body ?? ''];
  const text = parts.map((part) => (typeof part === 'string' ? part : JSON.stringify(part))).join('; ');
  return clip(problem ? text : text.replace(/<[^<>]*>/g, ' '), 240);
}
