/**
 * A stateful mock of the whole API. It needs `msw`.
 *
 * @module workspace-security-sdk/testing
 */
export type { MockClock } from './clock.js';
export type { MockDelivery } from './deliveries.js';
export type { MockFault, MockRequest } from './faults.js';
export { createMockApi, type MockApi, type MockConnection, type MockServer } from './mock-api.js';
export type { MockOptions } from './options.js';
export type { MockUsage } from './past-usage.js';
export type { MockOperation } from './routes/index.js';
export type {
  MockAdmin,
  MockDevice,
  MockSnapshot,
  MockTicket,
  MockUser,
  MockWebhook,
  MockWorkspace,
} from './state.js';
