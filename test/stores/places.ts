import { createHash } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';

/** A folder that does not exist yet, and is gone again after the test. */
export function newFolder() {
  const parent = mkdtempSync(join(tmpdir(), 'store-'));
  onTestFinished(() => rmSync(parent, { recursive: true }));
  return join(parent, 'state');
}

/** Leaves a fileStore's entry as a power cut can. */
export function damage(folder, key, text = '') {
  const id = createHash('sha256').update(key).digest('hex');
  mkdirSync(join(folder, id.slice(0, 2)), { recursive: true });
  writeFileSync(join(folder, id.slice(0, 2), `${id}.json`), text);
}
