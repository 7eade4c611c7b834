import { withEither } from '../async/abort.js';
import { notify } from '../async/listener.js';
import { type CallWatcher, WATCH_CALL, type WatchCall } from '../async/watch-call.js';
import {
  type AddProgress,
  ConfigurationError,
  type ErrorDetails,
  InputValidationError,
  type Issue,
  ReadOnlyError,
  ResponseValidationError,
  SecurityApiError,
} from '../errors/classes.js';
import { redact, redactText } from '../errors/redact.js';
import { type Message, words, wordsOf } from '../errors/words.js';
import { CallLog } from '../http/call-log.js';
import type { CallEnd } from '../http/events.js';
import { type ErrorClass, Fault } from '../http/fault.js';
import { Effect } from '../http/outcome.js';
import { decodeBody, type Reply } from '../http/reply.js';
import type { History } from '../http/stage.js';
import { withUnknownFields } from '../schema/unknown-fields.js';
import { describeIssues, isObject, type Schema, validate } from '../schema/validation.js';
import { CallOptions } from './call-options.js';
import { fillPath, type PathTemplate, queryString, Segment } from './path.js';
import type { RequestSpec } from './request-spec.js';
import type { Scope } from './scope.js';

/**
 * What sending an operation does. A `read` changes nothing. An `idempotent` write leaves the same state
 * when it is sent twice. An `unsafe` one is sent again only when the service surely did not act.
 */
export type Safety = 'read' | 'idempotent' | 'unsafe';

// The service answers some writes with nothing, or with a status name such as 100 CONTINUE.
const A_FEW_WORDS = /^[\w\s.,:!'-]{0,200}$/;

const isWebPage = (text: string, headers: Headers): boolean =>
  /^text\/html/i.test(headers.get('content-type') ?? '') || /^\s*<(!doctype html|html)/i.test(text);

const hookOf = (holder: unknown): WatchCall[typeof WATCH_CALL] =>
  (holder as WatchCall | undefined)?.[WATCH_CALL];

/** One use of one SDK method. It checks the input, sends, checks the reply, and tells how it ended. */
export class Call {
  readonly options: CallOptions;
  readonly #scope: Scope;
  readonly #operation: string;
  readonly #safety: Safety;
  readonly #log: CallLog;
  /** Of a write. */
  readonly #effect: Effect | undefined;
  readonly #watcher: CallWatcher | undefined;
  /** What is known of the latest reply, for errors that a method raises after it. */
  #lastReply: ErrorDetails = {};

  /** Whoever starts a call ends it, with `run` or `end`. One that throws here has ended. */
  constructor(scope: Scope, operation: string, safety: Safety, options: CallOptions | undefined) {
    this.#scope = scope;
    this.#operation = operation;
    this.#safety = safety;
    this.#log = new CallLog(scope.transport.emit, operation, scope.workspace);
    this.#effect = safety === 'read' ? undefined : new Effect();
    this.#watcher = (hookOf(options) ?? hookOf(options?.onEnd))?.(this.#effect ?? {});
    // Unchecked at first, so that `onEnd` also hears of bad options.
    this.options = options ?? {};
    try {
      if (options !== undefined) this.options = this.check(CallOptions, options, 'options');
      if (safety !== 'read' && scope.transport.settings.readOnly)
        throw this.error(
          ReadOnlyError,
          'this has an effect, and the client has readOnly: true. Nothing was sent.',
        );
    } catch (error) {
      this.end({ error });
      throw error;
    }
  }

  async run<Result>(work: (call: Call) => Promise<Result>): Promise<Result> {
    try {
      const result = await work(this);
      this.end();
      return result;
    } catch (error) {
      this.end({ error });
      throw error;
    }
  }

  end(failure?: { error: unknown }): void {
    const { onEnd } = this.options;
    if (!onEnd && !this.#watcher && !this.#log.emit) return;
    const outcome = this.#effect && (failure ? this.#effect.outcome : 'applied');
    const end = this.#log.end(failure && this.#codeOf(failure.error), outcome);
    this.#watcher?.end(end, failure);
    notify(onEnd, { ...end, progress: this.#effect?.progress });
  }

  #codeOf(error: unknown): CallEnd['code'] {
    const { signal, stopSignal } = this.options;
    if ([signal, stopSignal].some((each) => each?.aborted && each.reason === error)) return 'aborted';
    return error instanceof SecurityApiError ? error.code : 'other';
  }

  check<Value>(schema: Schema<Value>, value: unknown, name = 'the input'): Value {
    const checked = validate(schema, value);
    if (checked.issues) throw this.invalid(checked.issues, name);
    return checked.data;
  }

  invalid(issues: Issue[], name = 'the input'): SecurityApiError {
    return this.error(InputValidationError, describeIssues(issues, name), { issues });
  }

  /** Throws if the input has any of these issues. */
  refuse(...issues: (Issue | undefined)[]): void {
    const found = issues.filter((issue) => issue !== undefined);
    if (found.length > 0) throw this.invalid(found);
  }

  error(errorClass: ErrorClass, text: Message, details: ErrorDetails = {}): SecurityApiError {
    const { workspace } = this.#scope;
    const operation = this.#operation;
    const { outcome, progress, advice = '' } = this.#effect ?? {};
    const where = workspace ? `${operation} in workspace ${workspace}` : operation;
    const trace = details.traceId ? ` Trace id: ${details.traceId}` : '';
    return new errorClass(words`${where}: ${text}${advice}${trace}`, {
      operation,
      workspace,
      ...details,
      outcome,
      progress,
    });
  }

  /** For a reply that succeeded as HTTP, and whose body says no. */
  errorInReply(errorClass: ErrorClass, text: Message): SecurityApiError {
    this.#effect?.overrule('not_applied');
    return this.error(errorClass, text, this.#lastReply);
  }

  /** Declares that one request follows for each batch, so that a failure can say who was added. */
  willAdd(batches: readonly AddProgress['added'][]): void {
    if (this.#effect) this.#effect.batches = batches;
  }

  /** The read of a read-merge-write. A mismatch always throws, because the result is written back. */
  readFirst<Result>(path: string | PathTemplate, returns: Schema<Result>, body?: object): Promise<Result> {
    return this.send(body ? 'POST' : 'GET', path, { body, returns, preparatory: true, usable: () => false });
  }

  async send<Result = unknown>(
    method: string,
    path: string | PathTemplate,
    spec: RequestSpec<Result> = {},
  ): Promise<Result> {
    const { transport, workspace } = this.#scope;
    if (workspace === undefined && !spec.workspaceOptional) {
      const cure =
        'Pass the workspace option, set SECURITY_API_WORKSPACE for fromEnv(), or use forWorkspace(id).';
      throw this.error(ConfigurationError, `no workspace is set. ${cure}`);
    }
    const { auth } = transport.settings;
    const history = this.#log.newRequest([
      ...(spec.secrets ?? []),
      typeof auth === 'object' ? auth.clientSecret : '',
    ]);
    const effect = spec.preparatory ? undefined : this.#effect;
    effect?.track(history);

    let reply: Reply;
    try {
      const transmit = (): Promise<Reply> => this.#transmit(method, path, spec, history);
      reply = await (this.#watcher ? this.#watcher.request(transmit) : transmit());
    } catch (error) {
      if (spec.verdictInBody) effect?.overrule('unknown');
      if (!(error instanceof Fault)) throw error;
      throw this.error(error.errorClass, wordsOf(error), { attempts: history.attempts, ...error.details });
    }

    const { status, headers, traceId } = reply;
    this.#lastReply = { status, traceId, attempts: history.attempts };
    notify(this.options.onResponse, { status, headers, traceId });
    return this.#decode(reply, spec, history, effect);
  }

  #transmit(
    method: string,
    path: string | PathTemplate,
    spec: RequestSpec<unknown>,
    history: History,
  ): Promise<Reply> {
    const { transport, workspace } = this.#scope;
    const { headers, timeoutMs, maxRetries, stopSignal, query = {} } = this.options;
    const own = spec.query ?? {};
    const taken = Object.keys(query).find((name) => own[name] !== undefined && query[name] !== undefined);
    if (taken !== undefined)
      this.refuse({ path: ['query', taken], message: 'is set by this method; use its own parameters' });
    const wireSignal = spec.signal ?? this.options.signal;
    const request = {
      workspace,
      method,
      path: fillPath(path, (id) => this.check(Segment, id, 'id')),
      query: queryString(own, query),
      headers,
      body: this.#json(spec.body),
      repeatable: this.#safety !== 'unsafe' || Boolean(spec.preparatory),
      signal: wireSignal ?? stopSignal,
      wireSignal,
      timeoutMs,
      maxRetries,
      emit: this.#log.emit,
      history,
      watcher: this.#watcher,
    };
    return wireSignal && stopSignal
      ? withEither(wireSignal, stopSignal, (signal) => transport.send({ ...request, signal }))
      : transport.send(request);
  }

  #json(body: unknown): string | undefined {
    try {
      return JSON.stringify(body);
    } catch {
      throw this.invalid([{ path: ['body'], message: 'must be JSON, with no cycle and no BigInt' }]);
    }
  }

  #decode<Result>(
    { text, headers }: Reply,
    spec: RequestSpec<Result>,
    { secrets, attempts }: History,
    effect: Effect | undefined,
  ): Result {
    const { reshape, usable = isObject } = spec;
    const returns = spec.returns && (spec.isRaw ? spec.returns : withUnknownFields(spec.returns));
    const received = decodeBody(text);
    const body = reshape ? reshape(received) : received;
    const checked = returns ? validate(returns, body) : { data: body as Result };
    // Such as a proxy's sign-in page, which shows nothing of what the service did.
    const isUnreadable =
      received === text &&
      (isWebPage(text, headers) || (effect && !spec.isRaw && (checked.issues || !A_FEW_WORDS.test(text))));
    if (!isUnreadable && !checked.issues) return checked.data;

    const found = (!isUnreadable && checked.issues) || [{ path: [], message: 'is not JSON' }];
    const issues = found.map(({ path, message }) => ({ path, message: redactText(message, secrets) }));
    this.#log.emit?.({
      type: 'schema_mismatch',
      attempt: attempts,
      issues,
      traceId: this.#lastReply.traceId,
    });
    if (isUnreadable || spec.verdictInBody) effect?.overrule('unknown');
    else if (this.#scope.transport.settings.responseValidation === 'warn' && usable(body))
      return body as Result;

    throw this.error(ResponseValidationError, `unexpected reply: ${describeIssues(issues, 'the body')}`, {
      ...this.#lastReply,
      issues,
      body: redact(received, secrets),
    });
  }
}
