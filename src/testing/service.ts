import { sleep } from '../async/abort.js';
import { isObject } from '../schema/validation.js';
import { MockClock } from './clock.js';
import { Deliveries } from './deliveries.js';
import { type ArmedFault, type MockRequest, takeFault } from './faults.js';
import type { ResolvedOptions } from './options.js';
import { Random } from './random.js';
import { rateLimiter } from './rate-limiter.js';
import { type Answer, injected, problem, success, toResponse } from './responses.js';
import { Refusal, type RouteContext, refuse, type World } from './route.js';
import { type MockOperation, ROUTES } from './routes/index.js';
import { seed } from './seed.js';
import type { MockWorkspace } from './state.js';
import { Tokens } from './tokens.js';
import { Tree } from './tree.js';
import { UsageHistory } from './usage-history.js';

interface Incoming {
  request: Request;
  entry: MockRequest;
  id: string;
  body: unknown;
}

const NOT_JSON = Symbol();

/** What every request goes through: the log, faults, the rate limit, the token, the workspace, then its route. */
export class Service {
  readonly clock = new MockClock();
  readonly requests: MockRequest[] = [];
  readonly faults = new Set<ArmedFault>();
  readonly world: World;
  readonly tokens: Tokens;
  countRequest: ReturnType<typeof rateLimiter> | undefined;
  #traces = 0;

  constructor(options: ResolvedOptions) {
    const tree = new Tree();
    const random = new Random(options.seed);
    if (options.now !== undefined) this.clock.set(options.now);
    const now = this.clock.now();
    seed(tree, random, options, now);
    this.world = {
      options,
      tree,
      random,
      history: new UsageHistory(now),
      deliveries: new Deliveries(options.deliverTo),
    };
    this.tokens = new Tokens(tree, options.tokenLifetimeSeconds);
    this.countRequest = options.rateLimit && rateLimiter(options.rateLimit);
  }

  async handle(operation: MockOperation, request: Request, id: string): Promise<Response> {
    const body = await readBody(request);
    const entry = this.#log(operation, request, body);
    const fault = takeFault(this.faults, entry);
    if (fault?.delayMs) await sleep(fault.delayMs, undefined);

    const isLost = fault?.network === 'reset' || fault?.network === 'hang';
    const acts = !(isLost || fault?.status) || fault?.afterActing;
    const real = acts ? await this.#answer({ request, entry, id, body }, fault) : undefined;
    if (fault?.network === 'hang') return new Promise(() => {});

    const answer = fault?.status ? injected(fault.status, fault, entry.traceId, this.clock.now()) : real;
    if (isLost || !answer) return Response.error();
    entry.status = answer.status;
    return toResponse(answer, entry.traceId, fault);
  }

  #log(operation: MockOperation, { url, method, headers }: Request, body: unknown): MockRequest {
    const { pathname, searchParams } = new URL(url);
    const entry = {
      operation,
      method,
      path: pathname,
      query: Object.fromEntries(searchParams),
      workspace: headers.get('Workspace') ?? undefined,
      body: operation === 'auth.token' && isObject(body) ? { ...body, client_secret: '[redacted]' } : body,
      traceId: `mock-trace-${++this.#traces}`,
      acted: false,
    };
    this.requests.push(entry);
    return entry;
  }

  async #answer(incoming: Incoming, fault: ArmedFault | undefined): Promise<Answer> {
    const { entry } = incoming;
    try {
      const [status, body] = await this.#act(incoming);
      entry.acted = true;
      // A copy, so that a rewrite cannot reach the state.
      return success(status, fault?.rewrite ? fault.rewrite(structuredClone(body), entry) : body);
    } catch (error) {
      if (error instanceof Refusal) return problem(error, entry.traceId, this.clock.now());
      throw error;
    }
  }

  async #act({
    request,
    entry: { operation, workspace: workspaceId },
    id,
    body,
  }: Incoming): Promise<[number, unknown]> {
    const now = this.clock.now();
    if (operation === 'auth.token') return [200, await this.tokens.issue(body, now)];
    this.countRequest?.(workspaceId);

    const top = await this.tokens.verify(request.headers.get('Authorization'), now);
    const workspace = this.#workspace(
      workspaceId || (operation === 'subscriptions.bundleInfo' ? top : undefined),
      top,
    );
    if (body === NOT_JSON) refuse(400, 'The body must be JSON, sent as application/json');
    const route = ROUTES[operation];
    if (route.method !== 'get') this.world.history.beforeWrite(workspace, now);
    return [
      route.status,
      route.answer({ ...this.#context(workspace, now), id, body, query: new URL(request.url).searchParams }),
    ];
  }

  #workspace(id: string | undefined, top: string): MockWorkspace {
    const lineage = this.world.tree.lineage(id ?? refuse(400, 'The Workspace header is required'));
    const [workspace] = lineage;
    if (!workspace || !lineage.some((each) => each.id === top))
      refuse(403, 'The workspace is outside the tree of these credentials');
    return workspace.archivedAt === undefined ? workspace : refuse(403, 'The workspace is archived');
  }

  #context(workspace: MockWorkspace, now: number): Omit<RouteContext, 'id' | 'body' | 'query'> {
    const { tree, history, deliveries } = this.world;
    return {
      ...this.world,
      workspace,
      now,
      audit(subType, subject) {
        workspace.auditLog.push({ time: now, subType, subject });
        history.written(workspace, now);
      },
      announce(type, data, { id } = workspace) {
        deliveries.announce(tree.lineage(id), { timestamp: now, workspaceId: id, type, data });
      },
    };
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
