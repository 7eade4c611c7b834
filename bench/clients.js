// Each contender as `get()`, `users(workspace)` and `devices(workspace)`, at its best settings.
import { setTimeout as sleep } from 'node:timers/promises';
import ky from 'ky';
import OpenAI from 'openai';
import Stripe from 'stripe';
import { SecurityApiClient } from '../dist/index.js';

const baseUrl = process.env.BENCH_URL;
const { port } = new URL(baseUrl);
const RETRIES = 50;
const headersFor = (workspace) => ({ authorization: 'Bearer bench-token', workspace });

export const newClient = (options) =>
  new SecurityApiClient({
    baseUrl,
    clientId: 'bench',
    clientSecret: 'bench-secret',
    workspace: 'root',
    ...options,
  });

function byHand(getJson) {
  async function* list(path, workspace) {
    for (let page = 0, total = 1; page * 500 < total; page++) {
      const { items, totalElements } = await getJson(
        `${baseUrl}${path}?page=${page}&pageSize=500`,
        headersFor(workspace),
      );
      total = totalElements;
      for (const item of items) yield item;
    }
  }
  return {
    get: () => getJson(`${baseUrl}/v1/users/1`, headersFor('root')),
    users: (workspace) => list('/v1/users', workspace),
    devices: (workspace) => list('/v1/devices', workspace),
  };
}

async function fetchJson(url, headers) {
  for (;;) {
    const response = await fetch(url, { headers });
    const body = await response.json();
    if (response.status !== 429) return body;
    await sleep(response.headers.get('retry-after') * 1000);
  }
}

export const CLIENTS = {
  ours() {
    const client = newClient();
    return {
      limitsItself: true,
      get: () => client.users.get('1'),
      users: (workspace) => client.forWorkspace(workspace).users.list(),
      devices: (workspace) => client.forWorkspace(workspace).devices.list(),
    };
  },
  fetch: () => byHand(fetchJson),
  ky: () => byHand((url, headers) => ky(url, { headers, retry: RETRIES }).json()),
  stripe() {
    // Its default node:http client, which is faster than its fetch one.
    const stripe = new Stripe('sk_test_bench', {
      host: '127.0.0.1',
      port,
      protocol: 'http',
      maxNetworkRetries: RETRIES,
      telemetry: false,
    });
    return {
      get: () => stripe.customers.retrieve('1'),
      users: () => stripe.customers.list({ limit: 500 }),
      devices: () => stripe.products.list({ limit: 500 }),
    };
  },
  openai() {
    const openai = new OpenAI({ apiKey: 'bench', baseURL: `${baseUrl}/v1`, maxRetries: RETRIES });
    return {
      get: () => openai.files.retrieve('1'),
      users: () => openai.files.list({ limit: 500 }),
      devices: () => openai.batches.list({ limit: 500 }),
    };
  },
};
