import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { posixOnly } from '../support/platform.js';
import { runNode, runnable } from '../support/run-script.js';
import { command, tempFolder } from './support.js';

const serve = (file) => ['mock', 'serve', '--customers', '1', '--write-env', file];

test('mock serve runs until Ctrl-C, which is its normal end', async (context) => {
  posixOnly(context, 'SIGINT');
  const file = join(tempFolder(), 'mock.env');
  const child = spawn(process.execPath, [runnable('src/cli/main.ts'), ...serve(file)], { env: {} });
  onTestFinished(() => child.kill('SIGKILL'));
  await once(child.stderr, 'data');
  expect((await command(['customers', '-e', file])).stdout).toContain('Harbor Dental');
  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([0, null]);
});

test('mock serve does not stay running when it refuses the file', async () => {
  const file = join(tempFolder(), 'us.env');
  writeFileSync(file, 'SECURITY_API_CLIENT_SECRET=real-secret');
  expect((await runNode(['src/cli/main.ts', ...serve(file)])).code).toBe(2);
});
