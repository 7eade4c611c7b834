import assert from 'node:assert';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { x } from 'tinyexec';
import shared from './consumer/job.cjs';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const bin = (name, project = root) =>
  join(project, 'node_modules/.bin', process.platform === 'win32' ? `${name}.cmd` : name);
export const pinned = (name) =>
  `${name}@${JSON.parse(readFileSync(join(root, 'package.json'))).devDependencies[name]}`;

/** Runs a program, or one of npm's .cmd files on Windows. It must not block: a mock may be serving. */
export const start = (cwd, command, args, env = process.env) =>
  x(command, args, { nodeOptions: { cwd, env }, inheritEnv: false, nodePath: false, timeout: 280_000 });

/** Gives the standard output, or throws with all that was printed. */
export async function run(cwd, command, ...args) {
  const { exitCode, stdout, stderr } = await start(cwd, command, args);
  if (exitCode !== 0) throw new Error(`${command} ${args.join(' ')} failed\n${stdout}${stderr}`);
  return stdout;
}

export const QUICKLY = ['--prefer-offline', '--no-audit', '--no-fund'];
export const install = (folder, ...packages) => run(folder, 'npm', 'install', ...QUICKLY, ...packages);

const scratch = mkdtempSync(join(tmpdir(), 'sdk-package-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
export const emptyFolder = () => mkdtempSync(join(scratch, 'folder-'));

/** A user's project, outside the checkout. */
export function newConsumer(template = 'consumer') {
  const folder = emptyFolder();
  cpSync(join(root, 'test/package', template), folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{"private":true}');
  return folder;
}

/** Builds and packs the package into `folder`. */
export async function pack(folder) {
  const [{ filename, files }] = JSON.parse(
    await run(root, 'npm', 'pack', '--json', '--pack-destination', folder),
  );
  return { tarball: join(folder, filename), paths: files.map(({ path }) => path) };
}

export const installedPath = (folder, path) => join(folder, 'node_modules/workspace-security-sdk', path);
export const readInstalled = (folder, path) => readFileSync(installedPath(folder, path), 'utf8');

/** The file that npm runs as the command. */
export const commandFile = (folder) =>
  installedPath(folder, JSON.parse(readInstalled(folder, 'package.json')).bin['workspace-security']);

/** The first block of code in a packed page that holds `text`. */
export function snippet(folder, page, text) {
  const blocks = [...readInstalled(folder, page).matchAll(/^```\w+\n(.*?)^```/gms)].map(([, code]) => code);
  return blocks.find((code) => code.includes(text)) ?? assert.fail(`${page} shows no code with ${text}`);
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const isListening = (port) =>
  new Promise((resolve) => {
    const socket = connect(port, '127.0.0.1', () => resolve(true)).once('error', () => resolve(false));
    socket.end();
  });

/** Runs a server for as long as `use` takes. `use` gets a function that reads a path's text. */
export async function whileServing(cwd, commandFor, use) {
  const port = await freePort();
  const [command, ...args] = commandFor(port);
  const child = spawn(command, args, { cwd, stdio: ['ignore', 'ignore', 'inherit'], timeout: 280_000 });
  const closed = once(child, 'close');
  try {
    while (!(await isListening(port))) {
      assert.equal(child.exitCode ?? child.signalCode, null, `${command} ended before it listened`);
      await sleep(50);
    }
    return await use(async (path) => {
      const response = await fetch(`http://127.0.0.1:${port}${path}`);
      const text = await response.text();
      assert.equal(response.status, 200, `${path} answered ${response.status}: ${text.slice(0, 500)}`);
      return text;
    });
  } finally {
    child.kill('SIGKILL');
    await closed;
  }
}

/** Runs the `mock serve` that is installed in `folder`, for as long as `use` takes. */
export async function whileMockIsServed({ folder, envFile, node = process.execPath, env = {} }, use) {
  const args = [commandFile(folder), 'mock', 'serve', '--write-env', envFile];
  const child = spawn(node, args, { cwd: folder, env, timeout: 280_000 });
  const closed = once(child, 'close');
  try {
    assert.match(String(await Promise.race([once(child.stderr, 'data'), closed])), /http:\/\/127\.0\.0\.1/);
    return await use();
  } finally {
    child.kill('SIGKILL');
    await closed;
  }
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
