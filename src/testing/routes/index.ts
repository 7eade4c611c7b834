import { deviceRoutes } from './devices.js';
import { portalUserRoutes } from './portal-users.js';
import { reportRoutes } from './reports.js';
import { subscriptionRoutes } from './subscriptions.js';
import { ticketRoutes } from './tickets.js';
import { userRoutes } from './users.js';
import { webhookRoutes } from './webhooks.js';
import { workspaceRoutes } from './workspaces.js';

export const ROUTES = {
  ...workspaceRoutes,
  ...userRoutes,
  ...portalUserRoutes,
  ...subscriptionRoutes,
  ...deviceRoutes,
  ...ticketRoutes,
  ...webhookRoutes,
  ...reportRoutes,
};

/** One of the service's operations, named after the client method that sends it. */
export type MockOperation = 'auth.token' | keyof typeof ROUTES;

const ENDPOINTS = Object.entries({ 'auth.token': { method: 'post', path: '/oauth/token' }, ...ROUTES }).map(
  ([operation, { method, path }]) => ({
    operation: operation as MockOperation,
    pattern: new RegExp(`^${method} ${path.replace(':id', '([^/]+)')}/?$`, 'i'),
  }),
);

export const OPERATIONS = ENDPOINTS.map(({ operation }) => operation);

export function findRoute(
  method: string,
  path: string,
): { operation: MockOperation; id: string } | undefined {
  for (const { operation, pattern } of ENDPOINTS) {
    const match = pattern.exec(`${method} ${path}`);
    if (match) return { operation, id: decodeURIComponent(match[1] ?? '') };
  }
  return undefined;
}
