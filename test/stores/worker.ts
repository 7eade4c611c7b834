// A child process. It opens the store that its argument describes, and runs each job that its parent sends.
import fs from 'node:fs';
import { SecurityApiClient } from 'workspace-security-sdk';
import { fileStore, redisStore } from 'workspace-security-sdk/stores';
import { createWebhookHandler } from 'workspace-security-sdk/webhooks';
import { acquireLease } from '../../src/state/lease.js';
import { connectRedis } from '../support/redis.js';

const jobsOn = (store) => ({
  async claim(keys) {
    const won = [];
    for (const key of keys) if (await store.setIfAbsent(key, process.pid)) won.push(key);
    return won;
  },

  /** Adds to a counter, with set-if-absent and delete as its lock. */
  async count(times) {
    for (let n = 0; n < times; n++) {
      while (!(await store.setIfAbsent('lock', true))) await new Promise((resolve) => setTimeout(resolve));
      await store.set('count', ((await store.get('count')) ?? 0) + 1);
      await store.delete('lock');
    }
  },

  async writeForEver(size) {
    for (let n = 0; ; n++) {
      await store.set('big', { n, text: String(n % 10).repeat(size) });
      process.send({ note: n });
    }
  },

  lease: async (ttlMs) => Boolean(await acquireLease(store, 'lease', ttlMs)),

  async call(options) {
    await new SecurityApiClient({ ...options, tokenStore: store }).users.get('u1');
  },

  async receive(secret, deliveries) {
    const ran = [];
    const on = ({ id }) => ran.push(id) && new Promise((resolve) => setTimeout(resolve, 20));
    const handler = createWebhookHandler({ secret, store, on });
    const send = async (init) =>
      (await handler(new Request('http://localhost/', { method: 'POST', ...init }))).status;
    return { statuses: await Promise.all(deliveries.map(send)), ran };
  },

  stopAtCommit(signal, method, ...args) {
    stopAtNextRename(signal);
    return store[method](...args);
  },

  async stopInSweep() {
    await store.set('the first write starts a sweep', true);
    await stopAtNextRename('SIGSTOP');
  },
});

/** Stops dead just before a change to a file store would take effect. Resolves when the process runs on. */
function stopAtNextRename(signal) {
  const { renameSync } = fs;
  return new Promise((resolve) => {
    fs.renameSync = (...paths) => {
      fs.renameSync = renameSync;
      process.send({ note: 'stopping' });
      process.kill(process.pid, signal);
      resolve();
      renameSync(...paths);
    };
  });
}

async function main({ folder, kind, keyPrefix }) {
  const jobs = jobsOn(
    folder ? fileStore(folder) : redisStore((await connectRedis(kind, undefined, { keyPrefix })).redis),
  );
  process.on('message', async ([job, ...args]) => process.send({ result: await jobs[job](...args) }));
  process.on('disconnect', () => process.exit());
  process.send({ result: 'ready' });
}

main(JSON.parse(process.argv[2]));
