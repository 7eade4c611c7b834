import type { Outcome } from '../errors/classes.js';
import type { CallEvent } from './events.js';
import type { Reply } from './reply.js';

/** One request, with what the stages note about it over its attempts. */
export interface ApiRequest {
  readonly workspace?: string | undefined;
  readonly method: string;
  readonly path: string;
  readonly query?: string;
  readonly headers?: Record<string, string> | undefined;
  readonly body: string | undefined;
  /** Whether sending twice is as good as sending once. */
  readonly repeatable: boolean;
  /** Ends every wait. */
  readonly signal: AbortSignal | undefined;
  /** Also ends an attempt that is under way. */
  readonly wireSignal: AbortSignal | undefined;
  readonly timeoutMs?: number | undefined;
  readonly maxRetries?: number | undefined;
  /** Absent when nobody listens. */
  readonly emit: ((event: CallEvent) => void) | undefined;
  readonly history: History;
}

export interface Wire {
  /** Whether the request may have reached the service. */
  sent: boolean;
  status?: number;
  traceId?: string | undefined;
}

export class History {
  readonly startedAt = performance.now();
  /** When the present attempt began to wait for its turn. */
  queuedAt = this.startedAt;
  attempts = 0;
  token: string | undefined;
  refusedTokens = 0;
  /** How far the latest attempt got. */
  wire: Wire = { sent: false };
  /** The furthest that any attempt got. */
  outcome: Outcome = 'not_applied';

  /** `secrets` is everything sent that the service could echo. */
  constructor(readonly secrets: string[]) {}
}

/** Rejects with a `Fault`, or with the abort's reason. */
export type Send = (request: ApiRequest) => Promise<Reply>;
export type Stage = (request: ApiRequest, next: Send) => Promise<Reply>;

export const chain = (stages: Stage[], last: Send): Send =>
  stages.reduceRight<Send>((next, stage) => (request) => stage(request, next), last);
