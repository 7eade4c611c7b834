// The npm lines of the README and of docs/install.md, read from the pages and run as they stand.
import assert from 'node:assert';
import { cpSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { examplesOf } from '../project/manual-examples.js';
import { emptyFolder, QUICKLY, root, run, start, step } from './support.js';

const LINES = ['README.md', 'docs/install.md']
  .flatMap((page) => examplesOf(readFileSync(join(root, page), 'utf8')))
  .filter(({ language }) => ['sh', 'bash', 'powershell'].includes(language))
  .flatMap(({ code }) => code.split(/\n| && /));

/** No pattern fits a bare name, so nothing that runs here can fetch the package from a registry. */
const KINDS = {
  // CI runs `npm ci` and `npm test` itself, and this test begins with `npm pack`.
  runAlready: /^npm (ci|test|pack)$/,
  start: /^npm start$/,
  global: /^npm install --global \.\/\S+\.tgz$/,
  project: /^npm install \.\/\S+\.tgz$/,
  git: /^npm install --allow-git=root git\+https:\S+$/,
  firstCommand: /^workspace-security .*--mock$/,
};

function argumentsOf(kind) {
  const lines = [...new Set(LINES.filter((line) => KINDS[kind].test(line)))];
  assert.equal(lines.length, 1, `The pages should have one line like ${KINDS[kind]}, and have: ${lines}`);
  return lines[0].split(' ').slice(1);
}

/** With no credentials, as the pages promise. */
async function assertListsCustomers(cwd, command, args) {
  const env = Object.entries(process.env).filter(([name]) => !name.startsWith('SECURITY_API_'));
  const { exitCode, stdout, stderr } = await start(cwd, command, args, Object.fromEntries(env));
  assert(exitCode === 0 && stdout.includes('Harbor Dental'), stdout + stderr);
}

export async function checkCloneLines() {
  await step('every npm line of the README and the install page is tested', () => {
    const isTested = (line) => Object.values(KINDS).some((pattern) => pattern.test(line));
    assert.deepEqual(
      LINES.filter((line) => /^np[mx]/.test(line) && !isTested(line)),
      [],
    );
  });
  await step("the README's first command lists the mock's customers", () =>
    assertListsCustomers(root, 'npm', argumentsOf('start')),
  );
}

export const checkGlobalInstall = (tarball) =>
  step("the manual's global install gives a command that works from an empty folder", async () => {
    const [download, prefix] = [emptyFolder(), emptyFolder()];
    cpSync(tarball, join(download, basename(tarball)));
    await run(download, 'npm', ...argumentsOf('global'), '--prefix', prefix, ...QUICKLY);
    const command = process.platform === 'win32' ? 'workspace-security.cmd' : 'bin/workspace-security';
    await assertListsCustomers(emptyFolder(), join(prefix, command), argumentsOf('firstCommand'));
  });

/** `folder` holds the tarball. */
export const installInProject = (folder) => run(folder, 'npm', ...argumentsOf('project'), ...QUICKLY);

/** With this checkout in place of the page's URL. */
export const installFromGit = (folder) =>
  run(folder, 'npm', ...argumentsOf('git').with(-1, `git+${pathToFileURL(root)}`), ...QUICKLY);
