import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { fileStore } from 'workspace-security-sdk/stores';
import { newFolder } from './places.js';

// Where the key `abc` is kept: its SHA-256.
export const ABC = 'ba/ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad.json';

export function open() {
  const folder = newFolder();
  return { folder, store: fileStore(folder), place: { folder } };
}

export const pathsIn = (folder) =>
  fs.readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
export const filesIn = (folder) => pathsIn(folder).filter((path) => /\.\w+$/.test(path));

export function plant(folder, text, name = ABC) {
  fs.mkdirSync(dirname(join(folder, name)), { recursive: true });
  fs.writeFileSync(join(folder, name), text);
}

export function spyOnFs(method) {
  const spy = vi.spyOn(fs, method);
  onTestFinished(() => spy.mockRestore());
  return spy;
}

export function skipAhead(ms) {
  const { now } = Date;
  const spy = vi.spyOn(Date, 'now').mockImplementation(() => now() + ms);
  onTestFinished(() => spy.mockRestore());
}
