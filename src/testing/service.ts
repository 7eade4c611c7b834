import { sleep } from '../async/abort.js';
import { isObject } from '../schema/validation.js';
import { MockClock } from './clock.js';
import { Deliveries } from './deliveries.js';
import { type ArmedFault, type MockRequest, takeFault } from './faults.js';
import type { ResolvedOptions } from './options.js';
import { Random } from './random.js';
import { rateLimiter } from './rate-limiter.js';
import { cutShort, injected, problem, success } from './responses.js';
import { Refusal, refuse, type World } from './route.js';
import { findRoute, ROUTES } from './routes/index.js';
import { seed } from './seed.js';
import type { MockWorkspace } from './state.js';
import { Tokens } from './tokens.js';
import { Tree } from './tree.js';
import { UsageHistory } from './usage-history.js';

const NOT_JSON = Symbol();

/** What every request goes through: the log, faults, the rate limit, the token, the workspace, then its route. */
export class Service {
  readonly clock = new MockClock();
  readonly requests: MockRequest[] = [];
  readonly faults = new Set<ArmedFault>();
  readonly world: World;
  readonly tokens = new Tokens();
  readonly #countRequest: (() => void) | undefined;
  #traces = 0;

  constructor(options: ResolvedOptions) {
    if (options.now !== undefined) this.clock.set(options.now);
    const now = this.clock.now();
    this.world = {
      options,
      tree: new Tree(),
      random: new Random(options.seed),
      history: new UsageHistory(now),
      deliveries: new Deliveries(options.deliverTo),
    };
    seed(this.world, now);
    this.#countRequest = options.rateLimit && rateLimiter(options.rateLimit);
  }

  /** Gives nothing if the request is for no operation. */
  async handle(request: Request): Promise<Response | undefined> {
    const { pathname, searchParams } = new URL(request.url);
    const prefix = new URL(this.world.options.baseUrl).pathname.replace(/\/$/, '');
    const found = pathname.startsWith(prefix) && findRoute(request.method, pathname.slice(prefix.length));
    if (!found) return undefined;

    const { operation, id } = found;
    const body = await readBody(request);
    const entry: MockRequest = {
      operation,
      method: request.method,
      path: pathname,
      query: Object.fromEntries(searchParams),
      workspace: request.headers.get('Workspace') ?? undefined,
      body: operation === 'auth.token' && isObject(body) ? { ...body, client_secret: '[redacted]' } : body,
      traceId: `mock-trace-${++this.#traces}`,
      acted: false,
    };
    this.requests.push(entry);
    const fault = takeFault(this.faults, entry);
    if (fault?.delayMs) await sleep(fault.delayMs, undefined);

    const isLost = fault?.network === 'reset' || fault?.network === 'hang';
    const now = this.clock.now();
    let response: Response | undefined;
    try {
      if (!(isLost || fault?.status) || fault?.afterActing) {
        const [status, result] = await this.#act(request, entry, id, body, now);
        entry.acted = true;
        // A copy, so that a rewrite cannot reach the state.
        response = success(status, fault?.rewrite ? fault.rewrite(structuredClone(result), entry) : result);
      }
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      response = problem(error, entry.traceId, now);
    }

    if (fault?.network === 'hang') return new Promise(() => {});
    if (fault?.status) response = injected(fault.status, fault, entry.traceId, now);
    if (isLost || !response) return Response.error();
    entry.status = response.status;
    response.headers.set('X-Service-Trace-Id', entry.traceId);
    for (const [name, value] of Object.entries(fault?.headers ?? {})) response.headers.set(name, value);
    return fault?.network === 'cut' ? cutShort(response) : response;
  }

  async #act(
    { headers }: Request,
    { operation, workspace: workspaceId, query }: MockRequest,
    id: string,
    body: unknown,
    now: number,
  ): Promise<[status: number, body: unknown]> {
    const { tree, history, deliveries } = this.world;
    if (operation === 'auth.token') return [200, await this.tokens.issue(body, tree, now)];
    this.#countRequest?.();

    const top = await this.tokens.verify(headers.get('Authorization'), now);
    const workspace = this.#workspace(
      workspaceId || (operation === 'subscriptions.bundleInfo' ? top : undefined),
      top,
    );
    if (body === NOT_JSON) refuse(400, 'The body must be JSON, sent as application/json');
    const { method, status, answer } = ROUTES[operation];
    if (method !== 'get') history.beforeWrite(workspace, now);
    const audit = (subType: string, subject: string): void => {
      workspace.auditLog.push({ time: now, subType, subject });
      history.written(workspace, now);
    };
    const announce = (type: string, data: object, about = workspace): void =>
      deliveries.announce(tree.lineage(about.id), { timestamp: now, workspaceId: about.id, type, data });
    return [status, answer({ ...this.world, workspace, now, id, query, body, audit, announce })];
  }

  #workspace(id: string | undefined, top: string): MockWorkspace {
    const lineage = this.world.tree.lineage(id ?? refuse(400, 'The Workspace header is required'));
    const [workspace] = lineage;
    if (!workspace || !lineage.some((each) => each.id === top))
      refuse(403, 'The workspace is outside the tree of these credentials');
    return workspace.archivedAt === undefined ? workspace : refuse(403, 'The workspace is archived');
  }
}

async function readBody(request: Request): Promise<unknown> {
  const text = await request.text();
  if (text === '') return undefined;
  try {
    return request.headers.get('Content-Type')?.startsWith('application/json') ? JSON.parse(text) : NOT_JSON;
  } catch {
    return NOT_JSON;
  }
}
