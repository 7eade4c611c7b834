import { seeded, tooMany } from './services.js';

const USER = JSON.stringify({ id: 'u1', email: 'user1@acme.example' });

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * A service that asks `limiter(ms, workspace)` about each request. `options` connect a client to it. With
 * `slowestMs`, a reply takes any time from `latencyMs` to that, and the request takes a tenth of it to arrive.
 */
export function simulatedService(limiter, { limit, latencyMs = 20, slowestMs, rounding = 'up' }) {
  const round = { up: Math.ceil, down: Math.floor }[rounding];
  const random = seeded(1);
  const requests = [];
  const refusals = [];
  async function fetch(_url, { headers: { workspace } }) {
    const replyMs = slowestMs ? latencyMs + random() * (slowestMs - latencyMs) : latencyMs;
    const travelMs = slowestMs ? replyMs / 10 : 0;
    if (travelMs) await sleep(travelMs);
    const request = { workspace, at: performance.now() };
    requests.push(request);
    const waitMs = limiter(request.at, workspace);
    await sleep(replyMs - travelMs);
    if (waitMs === 0) return new Response(USER);
    refusals.push(request);
    return new Response(null, { status: 429, headers: tooMany(round(waitMs / 1000) * 1000, limit) });
  }
  const options = { baseUrl: 'https://limit.invalid', accessToken: 'a-token', workspace: 'acme', fetch };
  return { options, requests, refusals };
}

/** Makes the calls all at once, one workspace after another. */
export const getMany = (client, calls, workspaces = 1) =>
  Promise.all(
    Array.from({ length: calls }, (_, n) =>
      client.forWorkspace(`w${Math.floor((n * workspaces) / calls)}`).users.get('u1'),
    ),
  );
