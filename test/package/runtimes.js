// npm run test:runtimes: installs the last commit from a git URL, and runs the main job on each runtime.
// It needs micromamba on the PATH, for conda-forge's builds of Node.
import { existsSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { install, newConsumer, pinned, root, run, step, withMock } from './support.js';

const folder = newConsumer();
await install(folder, `git+${pathToFileURL(root)}`, pinned('msw'));

async function fromConda(spec, program) {
  const prefix = join(tmpdir(), `sdk-runtime-${spec.replace('=', '-')}`);
  const path = join(prefix, 'bin', program);
  if (!existsSync(path))
    await run(
      folder,
      'micromamba',
      'create',
      '-y',
      '-p',
      prefix,
      '--override-channels',
      '-c',
      'conda-forge',
      spec,
    );
  return path;
}

/** The makers' own packages for this platform, which need no install script. */
async function fromNpm(name, program) {
  await install(folder, name);
  return join(folder, 'node_modules', name, 'bin', program);
}

async function check(name, find, job) {
  await step(name, async () => {
    const program = await find();
    console.log((await run(folder, program, '--version')).split('\n')[0]);
    await job(program);
  });
}

const bothFormats =
  (...flags) =>
  (program) =>
    run(folder, program, ...flags, 'both-formats.mjs');

async function inWorkerd(program) {
  buildSync({
    absWorkingDir: folder,
    entryPoints: ['worker.mjs'],
    outfile: 'bundle.js',
    bundle: true,
    format: 'esm',
    conditions: ['workerd'],
  });
  const testing = await import(
    pathToFileURL(join(folder, 'node_modules/workspace-security-sdk/dist/testing.js'))
  );
  await withMock(testing, (connection) => {
    const worker = `modules = [(name = "main", esModule = embed "bundle.js")], compatibilityDate = "2026-01-01",
      bindings = [(name = "connection", json = ${JSON.stringify(connection)})]`;
    const config = `using Workerd = import "/workerd/workerd.capnp";
      const config :Workerd.Config = (services = [
        (name = "job", worker = (${worker})),
        (name = "internet", network = (allow = ["local"]))]);`;
    writeFileSync(join(folder, 'workerd.capnp'), config);
    return run(folder, program, 'test', 'workerd.capnp');
  });
}

const { platform, arch } = process;
for (const major of [20, 22, 24])
  await check(`Node ${major}`, () => fromConda(`nodejs=${major}`, 'node'), bothFormats());
await check(
  'Deno',
  () => fromConda('deno', 'deno'),
  bothFormats('run', '--allow-read', '--allow-env', '--allow-net=127.0.0.1'),
);
await check(
  'Bun',
  () => fromNpm(`@oven/bun-${platform}-${arch === 'arm64' ? 'aarch64' : arch}`, 'bun'),
  bothFormats(),
);
await check(
  'workerd',
  () => fromNpm(`@cloudflare/workerd-${platform}-${arch === 'x64' ? '64' : arch}`, 'workerd'),
  inWorkerd,
);
