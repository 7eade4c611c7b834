import { isLoopback } from '../schema/loopback.js';
import type { ResolvedOptions } from './options.js';
import type { MockWebhook, MockWorkspace } from './state.js';

/** Each trigger, and the type of the events that it subscribes to. */
export const TRIGGERS = new Map([
  ['workspaceCreated.v1', 'workspace-created'],
  ['workspaceStatusUpdated.v1', 'workspace-status-updated'],
  ['subscriptionUpdated.v1', 'subscription-updated'],
  ['protectedUsersAdded.v1', 'protected-users-added'],
  ['protectedUsersUpdated.v1', 'protected-users-updated'],
  ['protectedUsersDeleted.v1', 'protected-users-deleted'],
  ['protectedDevicesAdded.v1', 'protected-devices-added'],
  ['protectedDevicesUpdated.v1', 'protected-devices-updated'],
  ['protectedDevicesDeleted.v1', 'protected-devices-deleted'],
  ['protectedDevicesCountUpdated.v1', 'protected-devices-count-updated'],
]);

type Event = {
  timestamp: number;
  workspaceId: string;
  type: string;
  data: object;
};

/** One event on its way to one webhook. */
export interface MockDelivery {
  webhookId: string;
  url: string;
  event: Event & { id: string };
  attempts: number;
  /** `skipped`: the URL is not loopback and there is no `deliverTo`, or the webhook was turned off meanwhile. */
  result: 'pending' | 'delivered' | 'failed' | 'skipped';
}

const MAX_ATTEMPTS = 4;
const TIMEOUT_MS = 5000;

/** Delivers events in order, one at a time, after the request that caused them has been answered. */
export class Deliveries {
  readonly log: MockDelivery[] = [];
  readonly #deliverTo: ResolvedOptions['deliverTo'];
  #last: Promise<void> = Promise.resolve();

  constructor(deliverTo: ResolvedOptions['deliverTo']) {
    this.#deliverTo = deliverTo;
  }

  /** `lineage` is the workspace of the event and those above it. */
  announce(lineage: MockWorkspace[], event: Event): void {
    // A new workspace has no webhooks, so its creation is its parent's own news.
    const ownLevels = event.type === 'workspace-created' ? 2 : 1;
    for (const [level, { webhooks }] of lineage.entries()) {
      for (const webhook of webhooks) {
        const reaches = webhook.status === 'enabled' && (level < ownLevels || webhook.applyToAllDescendants);
        if (reaches && webhook.triggers.some((trigger) => TRIGGERS.get(trigger) === event.type))
          this.send(webhook, event);
      }
    }
  }

  send(webhook: MockWebhook, event: Event): void {
    // Not seeded: a receiver that outlives one mock would take the next one's events for repeats.
    const id = crypto.randomUUID();
    const delivery: MockDelivery = {
      webhookId: webhook.id,
      url: webhook.url,
      event: { id, ...event },
      attempts: 0,
      result: 'pending',
    };
    this.log.push(delivery);
    this.#last = this.#last.then(async () => {
      delivery.result = await this.#deliver(webhook, delivery);
    });
  }

  async settled(): Promise<void> {
    // A receiver may cause further events.
    for (let awaited: Promise<void> | undefined; awaited !== this.#last; await awaited) awaited = this.#last;
  }

  async #deliver(webhook: MockWebhook, delivery: MockDelivery): Promise<MockDelivery['result']> {
    const reachable = this.#deliverTo || (URL.canParse(delivery.url) && isLoopback(new URL(delivery.url)));
    if (webhook.status !== 'enabled' || !reachable) return 'skipped';
    while (delivery.attempts < MAX_ATTEMPTS) {
      delivery.attempts++;
      if (await this.#post(webhook, delivery).catch(() => false)) return 'delivered';
    }
    webhook.status = 'disconnected';
    return 'failed';
  }

  async #post(webhook: MockWebhook, { url, event }: MockDelivery): Promise<boolean> {
    const utf8 = new TextEncoder();
    const key = await crypto.subtle.importKey(
      'raw',
      utf8.encode(webhook.secret),
      { name: 'HMAC', hash: 'SHA-256' },
      false,
      ['sign'],
    );
    const signature = new Uint8Array(await crypto.subtle.sign('HMAC', key, utf8.encode(event.id)));
    const headers = new Headers(webhook.headers);
    headers.set('Content-Type', 'application/json');
    headers.set('X-Coro-Hook-Id', event.id);
    headers.set('X-Coro-Hook-Type', event.type);
    headers.set(
      'X-Coro-Signature',
      Array.from(signature, (byte) => byte.toString(16).padStart(2, '0')).join(''),
    );

    // A redirect could lead off this machine.
    const init = {
      method: 'POST',
      headers,
      body: JSON.stringify(event),
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    } as const;
    const response = await (this.#deliverTo ? this.#deliverTo(new Request(url, init)) : fetch(url, init));
    await response.body?.cancel();
    return response.ok;
  }
}
