import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { runBulk } from 'workspace-security-sdk/msp';
import { fileStore } from 'workspace-security-sdk/stores';
import { json, onSockets, RESTART, times } from '../../support/setup.js';

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'bulk-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

export const devices = (count) => times(count, (n) => `d${n}`);
export const statuses = ({ results }) => results.map(({ status }) => status);
export const keysOf = ({ results }, wanted) =>
  results.filter(({ status }) => status === wanted).map(({ key }) => key);

/** A promise that the test settles. */
export function gate() {
  let open: () => void;
  const opened = new Promise((resolve) => {
    open = () => resolve(undefined);
  });
  return { opened, open };
}

/** A service that takes device actions. `answer(device)` may wait, and may give a status other than 200. */
export async function deviceService(answer = () => {}, clientOptions = {}) {
  const sent = [];
  const service = await onSockets(
    async ({ path }, response, number) => {
      const device = decodeURIComponent(path.split('/')[3]);
      sent.push(device);
      json(response, {}, (await answer(device)) ?? 200, { 'x-service-trace-id': `trace-${number}` });
    },
    { retryDelayMs: 1, ...clientOptions },
  );
  return { ...service, sent };
}

/** The same, with a store and a job that restarts three devices unless it is given other options. */
export async function bulkJob(answer, clientOptions) {
  const service = await deviceService(answer, clientOptions);
  const folder = tempFolder();
  const record = { name: 'restart', store: fileStore(folder) };
  const restart = (device, options) => service.client.devices.performAction(device, RESTART, options);
  const job = (options) => runBulk({ ...record, items: devices(3), key: String, run: restart, ...options });
  return { ...service, folder, record, restart, job };
}

export const storeKey = (name, ...parts) =>
  `workspace-security-sdk:journal:${JSON.stringify([name, ...parts])}`;

/** Each item's latest status in the pages of a job that has not been packed. */
export async function storedStatuses({ store, name }) {
  const latest = new Map();
  for (let number = 0; ; number++) {
    const page = await store.get(storeKey(name, 1, number));
    if (!page) return latest;
    for (const [keys, { status }] of page.entries) for (const key of keys) latest.set(key, status);
  }
}

/** Leaves `device` as a live process does that is working on it. */
export async function plantRunning({ store, name }, device, status = 'started') {
  await store.set(storeKey(name, 'run', 'other'), { version: 1, holder: 'other' }, 3_600_000);
  await store.set(storeKey(name, 'head'), { version: 2, id: 'id', series: 1, pages: 0, runs: ['other'] });
  await store.set(storeKey(name, 1, 0), {
    version: 2,
    entries: [[[device], { status, run: 'other', startedAt: 1 }]],
  });
}
