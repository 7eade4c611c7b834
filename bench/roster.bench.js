// Whether the command applies a roster of the largest size in a small heap.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expectCount, here, show } from './harness.js';

// With the header, the most rows that are read.
const PEOPLE = 199_999;
const SMALL_HEAP = '--max-old-space-size=512';

// Nearly 50 MB. One Š makes every character of the text take two bytes.
const HEADER = 'Display name,User principal name,Proxy addresses,Status,Termination Date,Notes';
const lineOf = (n) =>
  `Š Person ${n},k${n}@tenant.example,SMTP:person.${n}@acme.example+smtp:old.${n}@acme.example,Active,,${'x'.repeat(125)}`;

/** One customer, who has no users yet. The mock takes longer over so many than the command does. */
function answer(users, { pathname, searchParams }, body) {
  if (pathname === '/oauth/token') return { access_token: 'token', token_type: 'Bearer', expires_in: 86_400 };
  if (pathname === '/v1/workspaces') return { id: 'acme', domain: 'acme.example', type: 'child' };
  if (body) {
    const added = body.users.map((user) => ({ ...user, id: user.email, protectedUser: true }));
    users.push(...added);
    return { users: added };
  }
  const [page, size] = ['page', 'pageSize'].map((name) => Number(searchParams.get(name)));
  return { items: users.slice(page * size, (page + 1) * size), totalElements: users.length };
}

export async function roster() {
  const users = [];
  const server = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await json(request) : undefined;
    response.setHeader('content-type', 'application/json');
    response.end(JSON.stringify(answer(users, new URL(request.url, 'http://localhost'), body)));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const folder = mkdtempSync(join(tmpdir(), 'roster-bench-'));
  const env = {
    SECURITY_API_BASE_URL: `http://127.0.0.1:${server.address().port}`,
    SECURITY_API_CLIENT_ID: 'id',
    SECURITY_API_CLIENT_SECRET: 'secret',
    SECURITY_API_WORKSPACE: 'acme',
  };
  try {
    const lines = Array.from({ length: PEOPLE }, (_, n) => lineOf(n));
    writeFileSync(join(folder, 'roster.csv'), [HEADER, ...lines].join('\r\n'));
    const command = [
      here('../dist/cli.js'),
      'roster',
      'roster.csv',
      '--customer',
      'acme',
      '--state-dir',
      'state',
    ];
    const start = performance.now();
    const options = { cwd: folder, env, stdio: 'ignore' };
    const [code, signal] = await once(
      spawn(process.execPath, [SMALL_HEAP, ...command, '--apply'], options),
      'exit',
    );
    if (code !== 0) throw new Error(`roster --apply ended with ${code ?? signal}.`);
    expectCount(users.length, PEOPLE);
    const figures = { people: PEOPLE, ms: performance.now() - start };
    show('A roster of 200,000 rows in a 512 MB heap, one run', { 'roster --apply': figures });
  } finally {
    server.close();
    rmSync(folder, { recursive: true });
  }
}
