import { execFile } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';

// Inside node_modules, so that a script there finds its packages.
const FOLDER = resolve('node_modules/.cache/test-scripts');
const built = new Set();

/** A TypeScript file as a script for plain Node. A child that compiles the source takes several times as long to start. */
export function runnable(file) {
  const script = resolve(FOLDER, `${file.replace(/\W/g, '-')}.mjs`);
  if (built.has(script)) return script;
  const options = { bundle: true, platform: 'node', format: 'esm', packages: 'external', write: false };
  const { outputFiles } = buildSync({ ...options, entryPoints: [file], tsconfig: 'tsconfig.json' });
  mkdirSync(FOLDER, { recursive: true });
  // Another test process may be running the same script.
  writeFileSync(`${script}.${process.pid}`, outputFiles[0].contents);
  renameSync(`${script}.${process.pid}`, script);
  built.add(script);
  return script;
}

/** Runs Node on TypeScript, and fails unless it exits by itself. Real credentials in the environment never reach it. */
export function runNode([file, ...args], env = {}) {
  const inherited = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !name.startsWith('SECURITY_API_')),
  );
  return new Promise((settle, reject) => {
    const options = { env: { ...inherited, ...env }, timeout: 100_000 };
    execFile(process.execPath, [runnable(file), ...args], options, (error, stdout, stderr) =>
      error?.killed ? reject(error) : settle({ code: error?.code ?? 0, stdout, stderr }),
    );
  });
}

export const envFor = ({ baseUrl, clientId, clientSecret, workspace }) => ({
  SECURITY_API_BASE_URL: baseUrl,
  SECURITY_API_CLIENT_ID: clientId,
  SECURITY_API_CLIENT_SECRET: clientSecret,
  SECURITY_API_WORKSPACE: workspace,
});
