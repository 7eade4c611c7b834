import { type HttpHandler, http } from 'msw';
import { abortable } from '../async/abort.js';
import { ConfigurationError } from '../errors/classes.js';
import { checkSetting } from '../schema/check.js';
import { modulesFor } from './bundles.js';
import type { MockClock } from './clock.js';
import type { MockDelivery } from './deliveries.js';
import { MockFault, type MockRequest } from './faults.js';
import { listen } from './listen.js';
import { MockOptions, uniqueName } from './options.js';
import { MockUsage, pastSnapshot } from './past-usage.js';
import { agentsFor, newDevice, newTicket, newUser } from './records.js';
import { problem } from './responses.js';
import { Refusal } from './route.js';
import { ROOT_ID } from './seed.js';
import { Service } from './service.js';
import {
  blankWorkspace,
  type MockDevice,
  type MockTicket,
  type MockUser,
  type MockWorkspace,
} from './state.js';
import { credentialsFor } from './tokens.js';

/** A port can come round again, so a first segment that `listen` skips keeps each mock's base URL its own. */
const RUN_NAME = /^\/mock-\w+/;

const NO_SUCH_OPERATION = new Refusal(404, ['The mock has no such operation']);

/** Options for a client of the mock. */
export interface MockConnection {
  baseUrl: string;
  clientId: string;
  clientSecret: string;
  workspace: string;
  /** Present if the mock was given one. */
  retryDelayMs?: number;
}

/** The mock on a loopback port. */
export interface MockServer {
  url: string;
  /** Options for a client that reaches the mock over real sockets. */
  clientOptions: MockConnection;
  close(): Promise<void>;
}

export interface MockApi {
  /** For MSW's `setupServer`. */
  readonly handlers: HttpHandler[];
  /** Answers in process, whatever the URL's host. It never touches the network. */
  readonly fetch: (input: string | URL | Request, init?: RequestInit) => Promise<Response>;
  /** Options for a client of the root workspace, `msp`, through `fetch`. */
  readonly clientOptions: MockConnection & { fetch: MockApi['fetch'] };
  /** The same with another workspace's own credentials, which reach only its part of the tree. */
  clientOptionsFor(workspaceId: string): MockApi['clientOptions'];
  /** Serves the mock on 127.0.0.1, on a free port unless one is given. */
  listen(port?: number): Promise<MockServer>;

  /** Every workspace by id, live. */
  readonly workspaces: ReadonlyMap<string, MockWorkspace>;
  /** One workspace, live. A change made here sends no event, and reaches usage with the next day or write. */
  workspace(id: string): MockWorkspace;
  /**
   * Adds a workspace with no request. By default it is an empty customer of the root. `bundles` switch their modules
   * on, unless you give `modules`.
   */
  addWorkspace(fields: Partial<MockWorkspace> & { id: string }): MockWorkspace;
  /** Adds a user with no request, and gives the live record. By default the user is protected. */
  addUser(workspaceId: string, fields?: Partial<MockUser>): MockUser;
  /** Adds a device with no request, and gives the live record. By default it is a protected Windows laptop. */
  addDevice(workspaceId: string, fields?: Partial<MockDevice>): MockDevice;
  /** Adds a ticket with no request, and gives the live record. It is open unless you give `processedTime`. */
  addTicket(workspaceId: string, fields?: Partial<MockTicket>): MockTicket;
  /**
   * Sets one UTC day's usage of a workspace, in place of what that day held. If the workspace was created later, its
   * `createdAt` moves back. Other past days stay as they are: empty for an added workspace, and generated for a
   * seeded one. Each day that the clock then passes gets a snapshot of the live state.
   */
  setUsage(workspaceId: string, usage: MockUsage): void;
  readonly clock: MockClock;

  /** Every request so far, oldest first. */
  readonly requests: MockRequest[];
  /** Makes requests fail. Returns a function that withdraws the fault. */
  inject(fault: MockFault): () => void;
  /** Makes every token issued so far answer 401. */
  revokeTokens(): void;

  /** Every webhook delivery so far, oldest first. */
  readonly deliveries: MockDelivery[];
  /** Resolves when no delivery is pending. */
  flushDeliveries(): Promise<void>;
}

/**
 * A stateful mock of the whole API, with seeded data. Each call makes a separate one.
 *
 * Every fourth customer has limits, and every sixth has unprotected users. Users are `user1@customer-1.example` and
 * so on. Tickets come in pairs of one type: `emailPhishing`, `malwareOnDevice`, `suspiciousSignIn`, then
 * `sensitiveDataShared`. The latest agent is `3.10.0` on Windows, and `3.7.2` on macOS.
 *
 * @example
 * ```ts
 * const mock = createMockApi({ customers: 3 });
 * const client = new SecurityApiClient(mock.clientOptions);
 * ```
 */
export function createMockApi(mockOptions: MockOptions = {}): MockApi {
  const options = checkSetting('createMockApi', MockOptions, mockOptions);
  const service = new Service(options);
  const { tree, history, deliveries, random } = service.world;
  const baseUrl = options.baseUrl.replace(/\/+$/, '');
  const name = uniqueName();

  const answer = async (request: Request): Promise<Response> => {
    const response = await service.handle(request);
    if (response?.status === 0)
      throw new TypeError('fetch failed', { cause: new Error('the mock reset the connection') });
    return response ?? problem(NO_SUCH_OPERATION, 'mock-trace-0', service.clock.now());
  };

  const fetch: MockApi['fetch'] = async (input, init) => {
    const request = new Request(input, init);
    const signal = init?.signal ?? request.signal;
    signal.throwIfAborted();
    return abortable(answer(request), signal);
  };

  const workspace = (id: string): MockWorkspace => {
    const found = tree.byId.get(id);
    if (found) return found;
    throw new ConfigurationError(`The mock has no workspace ${id}. Its ids are the keys of mock.workspaces.`);
  };
  const connection = (id: string, url: string): MockConnection => ({
    baseUrl: url,
    ...credentialsFor(id),
    workspace: id,
    ...(options.retryDelayMs !== undefined && { retryDelayMs: options.retryDelayMs }),
  });

  return {
    // The only use of msw. Jest cannot load msw by default, and the rest of the mock works there.
    get handlers() {
      return [http.all(`${baseUrl}/*`, ({ request }) => service.handle(request))];
    },
    fetch,
    clientOptions: { ...connection(ROOT_ID, baseUrl), fetch },
    clientOptionsFor: (id) => ({ ...connection(workspace(id).id, baseUrl), fetch }),
    async listen(port = 0) {
      const relay = (path: string, init: RequestInit) =>
        answer(new Request(baseUrl + path.replace(RUN_NAME, ''), init));
      const server = await listen(relay, port);
      return { ...server, clientOptions: connection(ROOT_ID, `${server.url}/${name}`) };
    },
    workspaces: tree.byId,
    workspace,
    addWorkspace(fields) {
      if (tree.byId.has(fields.id))
        throw new ConfigurationError(`The mock already has a workspace ${fields.id}. Pick another id.`);
      const parent = workspace(fields.parentId ?? ROOT_ID);
      if (parent.type !== 'channel')
        throw new ConfigurationError(`parentId must name a channel, and ${parent.id} is not one.`);
      const now = service.clock.now();
      const modules = fields.bundles ? modulesFor(fields.bundles) : {};
      const added = tree.add({ ...blankWorkspace(fields.id, parent.id, now), modules, ...fields });
      history.added(added, now);
      return added;
    },
    addUser(id, fields) {
      const owner = workspace(id);
      return append(owner.users, { ...newUser(owner, owner.users.length + 1, random), ...fields });
    },
    addDevice(id, fields) {
      const owner = workspace(id);
      const device = newDevice(owner, owner.devices.length + 1, random, service.clock.now());
      return append(owner.devices, { ...device, appVersion: agentsFor(fields?.osType)[0], ...fields });
    },
    addTicket: (id, fields) =>
      append(workspace(id).tickets, { ...newTicket(random, service.clock.now()), ...fields }),
    setUsage(id, usage) {
      const owner = workspace(id);
      const snapshot = pastSnapshot(owner, checkSetting('mock.setUsage', MockUsage, usage, 'the usage'));
      history.set(owner, snapshot, service.clock.now());
      owner.createdAt = Math.min(owner.createdAt, snapshot.time);
    },
    clock: service.clock,
    requests: service.requests,
    inject(fault) {
      const armed = checkSetting('mock.inject', MockFault, fault, 'the fault');
      service.faults.add(armed);
      return () => void service.faults.delete(armed);
    },
    revokeTokens: () => service.tokens.revokeAll(),
    deliveries: deliveries.log,
    flushDeliveries: () => deliveries.settled(),
  };
}

function append<Item>(list: Item[], item: Item): Item {
  list.push(item);
  return item;
}
