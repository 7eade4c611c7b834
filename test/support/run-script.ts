import { execFile } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { buildSync } from 'esbuild';

// Inside node_modules, so that a script there finds its packages.
const FOLDER = resolve('node_modules/.cache/test-scripts');
const built = new Set();

const BUILD = {
  bundle: true,
  platform: 'node',
  format: 'esm',
  tsconfig: 'tsconfig.json',
  packages: 'external',
  // zod is a hundred files, and so a large part of each child's start.
  alias: { zod: resolve('node_modules/zod/index.js') },
  // What is imported late stays late.
  splitting: true,
  outdir: FOLDER,
  outExtension: { '.js': '.mjs' },
  write: false,
};

/** A TypeScript file as a script for plain Node. A child that compiles the source takes several times as long to start. */
export function runnable(file) {
  const name = file.replace(/\W/g, '-');
  const script = resolve(FOLDER, `${name}.mjs`);
  if (built.has(script)) return script;
  const { outputFiles } = buildSync({ ...BUILD, entryPoints: { [name]: file } });
  mkdirSync(FOLDER, { recursive: true });
  for (const { path, contents } of outputFiles) {
    // Another test process may be running the same script.
    writeFileSync(`${path}.${process.pid}`, contents);
    renameSync(`${path}.${process.pid}`, path);
  }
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
