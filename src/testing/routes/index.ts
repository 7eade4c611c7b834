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

export const OPERATIONS = ['auth.token', ...Object.keys(ROUTES)] as MockOperation[];
