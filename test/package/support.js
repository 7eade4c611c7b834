import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import shared from './consumer/job.cjs';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const bin = (name) => join(root, 'node_modules/.bin', name);
export const pinned = (name) =>
  `${name}@${JSON.parse(readFileSync(join(root, 'package.json'))).devDependencies[name]}`;

/** Gives the standard output, or throws with all that was printed. It must not block: a mock may be serving. */
export async function run(cwd, command, ...args) {
  const child = spawn(command, args, { cwd, stdio: ['ignore', 'pipe', 'pipe'], timeout: 280_000 });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].on('data', (chunk) => {
      printed[name] += chunk;
    });
  }
  const [code] = await once(child, 'close');
  if (code !== 0) throw new Error(`${command} ${args.join(' ')} failed\n${printed.stdout}${printed.stderr}`);
  return printed.stdout;
}

export const install = (folder, ...packages) =>
  run(folder, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages);

/** A user's project, outside the checkout. */
export function newConsumer() {
  const folder = mkdtempSync(join(tmpdir(), 'sdk-consumer-'));
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
  cpSync(join(root, 'test/package/consumer'), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{"private":true}');
  return folder;
}

/** For a consumer that cannot run the mock itself. */
export async function withMock(testing, use) {
  const server = await shared.prepare(testing).listen();
  return use(JSON.stringify(server.clientOptions)).finally(server.close);
}

export async function step(name, work) {
  try {
    await work();
    console.log(`ok      ${name}`);
  } catch (error) {
    console.log(`FAILED  ${name}\n${error.message}`);
    process.exitCode = 1;
  }
}
