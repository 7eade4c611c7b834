// npm run test:package: packs the package, and uses it from outside the checkout.
import assert from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { checkCommand, checkRehearsal } from './command.js';
import { checkContents } from './contents.js';
import { checkHosts, HOSTS } from './hosts.js';
import { checkCloneLines, checkGlobalInstall, installInProject } from './install-lines.js';
import { checkMswHandlers } from './msw.js';
import { checkReleasedManual, OF_RELEASED_MANUAL } from './released-manual.js';
import { bin, install, newConsumer, pack, pinned, run, snippet, step, withMock } from './support.js';
import { checkTypes, OLDEST_TYPESCRIPT } from './types.js';

const folder = newConsumer();
const { tarball, paths } = await pack(folder);

async function checkTarball() {
  await step('publint', () => run(folder, bin('publint'), '--strict', tarball));
  await step('attw', () => run(folder, bin('attw'), tarball));
  await checkCloneLines();
  await checkGlobalInstall(tarball);
}

async function checkFormats() {
  await step('msw 2 serves mock.handlers', () => checkMswHandlers(folder));

  await step('the main job runs in ESM and CommonJS, and instanceof holds across them', () =>
    run(folder, process.execPath, 'both-formats.mjs'),
  );

  await step('/stores works in both formats, on one folder', () =>
    run(folder, process.execPath, 'stores.mjs'),
  );

  await step("the README's first example runs", async () => {
    writeFileSync(join(folder, 'readme.mjs'), snippet(folder, 'README.md', 'createMockApi'));
    assert.match(await run(folder, process.execPath, 'readme.mjs'), /^Harbor Dental \d+$/m);
  });
}

async function checkInstalled() {
  await installInProject(folder);
  await checkContents(folder, paths);
  await step('it works without msw, and what needs msw says so', async () =>
    withMock(await import('../../dist/testing.js'), (connection) =>
      run(folder, process.execPath, 'without-msw.mjs', connection),
    ),
  );

  await Promise.all([
    checkCommand(folder),
    step('a plan, an apply and a check work against mock serve', () => checkRehearsal(folder)),
  ]);

  await install(
    folder,
    pinned('msw'),
    pinned('@types/node'),
    OLDEST_TYPESCRIPT,
    ...HOSTS,
    ...OF_RELEASED_MANUAL,
  );
  await Promise.all([checkFormats(), checkTypes(folder), checkHosts(folder), checkReleasedManual(folder)]);
}

await Promise.all([checkTarball(), checkInstalled()]);
