// What a page of the manual takes for granted: a folder with the examples, env files, and the day that it was written.
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { emptyFolder, installedPath } from './support.js';

const MANUAL_DAY = Date.parse('2026-12-25T12:00Z');

/** Saves the page's files as they come, and calls `runExample(example, cwd, env)` for each other block. */
export async function runPage(folder, examples, runExample) {
  const { createMockApi } = await import('../../dist/testing.js');
  const cwd = emptyFolder();
  cpSync(installedPath(folder, 'examples'), cwd, { recursive: true });
  const [us, de] = await Promise.all([1, 2].map(() => createMockApi({ now: MANUAL_DAY }).listen()));
  for (const [name, server] of Object.entries({ mock: us, us, de })) {
    const lines = Object.entries(variablesOf(server)).map((variable) => `${variable.join('=')}\n`);
    writeFileSync(join(cwd, `${name}.env`), lines.join(''));
  }
  const env = {
    ...variablesOf(us),
    // The state folder lies below one of these.
    HOME: cwd,
    USERPROFILE: cwd,
    LOCALAPPDATA: cwd,
    NODE_OPTIONS: `--require ${JSON.stringify(join(folder, 'manual-date.cjs'))}`,
    CLOCK_AHEAD_MS: String(MANUAL_DAY - Date.now()),
  };
  try {
    for (const example of examples) {
      if (example.file) {
        mkdirSync(dirname(join(cwd, example.file)), { recursive: true });
        writeFileSync(join(cwd, example.file), example.code);
      } else if (example.isRun) await runExample(example, cwd, env);
    }
  } finally {
    await Promise.all([us.close(), de.close()]);
  }
}

const variablesOf = ({ clientOptions: { baseUrl, clientId, clientSecret, workspace } }) => ({
  SECURITY_API_BASE_URL: baseUrl,
  SECURITY_API_CLIENT_ID: clientId,
  SECURITY_API_CLIENT_SECRET: clientSecret,
  SECURITY_API_WORKSPACE: workspace,
});
