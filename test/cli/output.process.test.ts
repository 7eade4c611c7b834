import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { posixOnly } from '../support/platform.js';
import { runnable } from '../support/run-script.js';
import { tenant } from './support.js';

test.for([
  ['/dev/stdout', 1],
  ['/dev/stderr', 2],
  ['/dev/fd/3', 3],
])('--output %s adds to the log that the shell opened for it', async ([name, descriptor], context) => {
  posixOnly(context, '/dev/fd');
  const { env, file, folder } = await tenant();
  const log = file('log', 'yesterday\n');
  const opened = openSync(log, 'a');
  const args = ['customers', '--format', 'jsonl', '--output', name, '--state-dir', folder];
  const stdio = ['ignore', 'ignore', 'ignore', 'ignore'].with(descriptor, opened);
  const [code] = await once(
    spawn(process.execPath, [runnable('src/cli/main.ts'), ...args], { env, stdio }),
    'close',
  );
  closeSync(opened);
  expect([code, readFileSync(log, 'utf8')]).toEqual([0, expect.stringMatching(/^yesterday\n(\{.*\}\n){3}/)]);
});
