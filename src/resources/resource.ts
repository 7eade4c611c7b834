import { Call } from '../call/call.js';
import type { CallOptions } from '../call/call-options.js';
import type { Scope } from '../call/scope.js';
import type { PagedList } from '../paging/paged-list.js';
import { bindMethods } from '../platform/bind-methods.js';
import { type ListEndpoint, pagedList } from './list-endpoint.js';

type Work<Result> = (call: Call) => Promise<Result>;

/** A namespace of the client. Each method starts a call by declaring its safety: see `Safety`. */
export abstract class Resource {
  readonly #scope: Scope;

  /** @internal */
  constructor(scope: Scope) {
    this.#scope = scope;
    bindMethods(this, new.target.prototype);
  }

  /** @internal */
  protected get workspace(): string | undefined {
    return this.#scope.workspace;
  }

  /** @internal */
  protected async read<Result>(
    operation: string,
    options: CallOptions | undefined,
    work: Work<Result>,
  ): Promise<Result> {
    return new Call(this.#scope, operation, 'read', options).run(work);
  }

  /** @internal */
  protected async idempotent<Result>(
    operation: string,
    options: CallOptions | undefined,
    work: Work<Result>,
  ): Promise<Result> {
    return new Call(this.#scope, operation, 'idempotent', options).run(work);
  }

  /** @internal */
  protected async unsafe<Result>(
    operation: string,
    options: CallOptions | undefined,
    work: Work<Result>,
  ): Promise<Result> {
    return new Call(this.#scope, operation, 'unsafe', options).run(work);
  }

  /** @internal */
  protected paged<Item>(
    operation: string,
    endpoint: ListEndpoint<Item>,
    params: unknown,
    options: CallOptions | undefined,
  ): PagedList<Item> {
    return pagedList(() => new Call(this.#scope, operation, 'read', options), endpoint, params);
  }
}
