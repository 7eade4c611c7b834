// npm run test:runtimes: runs the main job on each runtime, and the hosts that are too heavy for test:package.
// It needs micromamba on the PATH, for conda-forge's builds of Node, Deno and PowerShell.
import { existsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkRehearsal } from './command.js';
import { installFromGit } from './install-lines.js';
import { checkMsw3 } from './msw.js';
import { checkNext } from './next.js';
import { checkPowerShell } from './powershell.js';
import { install, newConsumer, pack, pinned, run, step } from './support.js';
import { checkWorkerd } from './workerd.js';

const folder = newConsumer();
const { tarball } = await pack(folder);
await install(folder, tarball, pinned('msw'));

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

/** The makers' own package for this platform, which needs no install script. */
async function fromNpm(name, version, program) {
  await install(folder, `${name}@${version}`);
  return join(folder, 'node_modules', name, 'bin', program);
}

const checkRuntime = (name, find, ...flags) =>
  step(name, async () => {
    const program = await find();
    console.log((await run(folder, program, '--version')).split('\n')[0]);
    await run(folder, program, ...flags, 'both-formats.mjs');
  });

const { platform, arch } = process;
for (const major of [20, 22, 24]) {
  const findNode = () => fromConda(`nodejs=${major}`, 'node');
  await checkRuntime(`Node ${major}`, findNode);
  await step(`the command on Node ${major}`, async () => checkRehearsal(folder, await findNode()));
}
await checkMsw3(tarball, await fromConda('nodejs=22', 'node'));
await checkPowerShell(folder, await fromConda('powershell=7', 'pwsh'));
await checkRuntime(
  'Deno',
  () => fromConda('deno', 'deno'),
  'run',
  '--allow-read',
  '--allow-env',
  '--allow-net=127.0.0.1',
);
await checkRuntime('Bun', () =>
  fromNpm(`@oven/bun-${platform}-${arch === 'arm64' ? 'aarch64' : arch}`, '1.5.0', 'bun'),
);

const workerd = `@cloudflare/workerd-${platform}-${arch === 'x64' ? '64' : arch}`;
await checkWorkerd(folder, await fromNpm(workerd, '1.20261211.1', 'workerd'));
await checkNext(tarball);

await step('the last commit installs from a git URL', async () => {
  const fromGit = newConsumer();
  await installFromGit(fromGit);
  await install(fromGit, pinned('msw'));
  await run(fromGit, process.execPath, 'both-formats.mjs');
});
