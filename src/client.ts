import type { CallOptions } from './call/call-options.js';
import { Scope, Transport } from './call/scope.js';
import { buildFromEnv, type Env } from './config/env.js';
import { type ClientOptions, checkWorkspace, resolveOptions } from './config/options.js';
import { bindMethods } from './platform/bind-methods.js';
import type { Region } from './regions.js';
import { AuditLogs } from './resources/audit-logs.js';
import { Devices } from './resources/devices.js';
import { PortalUsers } from './resources/portal-users.js';
import { type RawRequest, sendRaw } from './resources/raw-request.js';
import { Subscriptions } from './resources/subscriptions.js';
import { Tickets } from './resources/tickets.js';
import { Usage } from './resources/usage.js';
import { Users } from './resources/users.js';
import { Webhooks } from './resources/webhooks.js';
import { Workspaces } from './resources/workspaces.js';

/**
 * The client of the Workspace Security Management API. Build one for each set of credentials, and reach
 * other workspaces with `forWorkspace`.
 *
 * @example
 * ```ts
 * const msp = SecurityApiClient.fromEnv();
 * for await (const customer of msp.workspaces.search()) {
 *   console.log(customer.displayName, await msp.forWorkspace(customer.id).users.list().count());
 * }
 * ```
 */
export class SecurityApiClient {
  readonly workspaces: Workspaces;
  readonly users: Users;
  readonly portalUsers: PortalUsers;
  readonly subscriptions: Subscriptions;
  readonly devices: Devices;
  readonly tickets: Tickets;
  readonly webhooks: Webhooks;
  readonly usage: Usage;
  readonly auditLogs: AuditLogs;
  readonly #scope: Scope;

  /** Checks the options and sends nothing. Throws `ConfigurationError` for a bad one. */
  constructor(options: ClientOptions) {
    const scope = options instanceof Scope ? options : newScope(options);
    this.#scope = scope;
    bindMethods(this, SecurityApiClient.prototype, { hidden: true });
    this.workspaces = new Workspaces(scope);
    this.users = new Users(scope);
    this.portalUsers = new PortalUsers(scope);
    this.subscriptions = new Subscriptions(scope);
    this.devices = new Devices(scope);
    this.tickets = new Tickets(scope);
    this.webhooks = new Webhooks(scope);
    this.usage = new Usage(scope);
    this.auditLogs = new AuditLogs(scope);
  }

  /**
   * Builds a client from `SECURITY_API_REGION` or `_BASE_URL`, `_CLIENT_ID`, `_CLIENT_SECRET`, `_WORKSPACE` and
   * `_AUDIENCE`. It trims them, ignores empty ones, and takes the region in any letter case. `overrides` win over
   * them. Pass `env` where there is no `process.env`.
   */
  static fromEnv(overrides: ClientOptions = {}, env: Env = globalThis.process?.env ?? {}): SecurityApiClient {
    return buildFromEnv((options) => new SecurityApiClient(options), overrides, env);
  }

  /** The id of the workspace that this client acts on. */
  get workspace(): string | undefined {
    return this.#scope.workspace;
  }

  /** The client's region, or `undefined` if it was given a `baseUrl`. */
  get region(): Region | undefined {
    return this.#scope.transport.settings.region;
  }

  /** The service's address. With the id of your own workspace, it tells one tenant from another. */
  get baseUrl(): string {
    return this.#scope.transport.settings.baseUrl;
  }

  /** A cheap client for another workspace. It shares this one's token, concurrency limit and rate limit. */
  forWorkspace(id: string): SecurityApiClient {
    return new SecurityApiClient(new Scope(this.#scope.transport, checkWorkspace(id)));
  }

  /** Calls an endpoint that the SDK does not know, with the same token, limits, retries and errors. */
  async request<Result = unknown>(request: RawRequest<Result>, options?: CallOptions): Promise<Result> {
    return sendRaw(this.#scope, request, options);
  }
}

function newScope(options: ClientOptions): Scope {
  const { settings, workspace } = resolveOptions(options);
  return new Scope(new Transport(settings), workspace);
}
