import { Call, type Safety } from '../call/call.js';
import type { CallOptions } from '../call/call-options.js';
import type { Scope } from '../call/scope.js';
import type { PagedList } from '../paging/paged-list.js';
import { bindMethods } from '../platform/bind-methods.js';
import { type ListEndpoint, pagedList } from './list-endpoint.js';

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
  protected async call<Result>(
    safety: Safety,
    operation: string,
    options: CallOptions | undefined,
    work: (call: Call) => Promise<Result>,
  ): Promise<Result> {
    return new Call(this.#scope, operation, safety, options).run(work);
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
