// The compatibility promise: what the last release's manual shows still works, apart from the breaks in the changelog.
import assert from 'node:assert';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { argumentsOf, commandLinesOf, examplesOf } from '../project/manual-examples.js';
import { runPage } from './manual-page.js';
import { bin, commandFile, pinned, readInstalled, start, step } from './support.js';

/** What its code imports, beside the hosts. */
export const OF_RELEASED_MANUAL = [pinned('ioredis'), pinned('pino')];

const PAGES = readFileSync(new URL('released-manual.md', import.meta.url), 'utf8')
  .split(/^## /m)
  .map(examplesOf);
const EXAMPLES = PAGES.flat();

async function compileCode(folder) {
  const project = join(folder, 'released');
  mkdirSync(project);
  const snippets = EXAMPLES.filter(({ language }) => language === 'ts');
  for (const [n, { code }] of snippets.entries()) writeFileSync(join(project, `${n}.mts`), code);
  writeFileSync(
    join(project, 'given.d.mts'),
    "declare global { const client: import('workspace-security-sdk').SecurityApiClient } export {};",
  );
  const compilerOptions = {
    strict: true,
    module: 'nodenext',
    types: ['node'],
    skipLibCheck: true,
    noEmit: true,
  };
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions }));

  const { stdout } = await start(project, bin('tsc'), ['--pretty', 'false']);
  const failing = [...new Set(stdout.match(/^\S+?(?=[(:].*error|\sTS)/gm))].sort();
  const broken = snippets.flatMap(({ brokenBy }, n) => (brokenBy ? [`${n}.mts`] : []));
  assert(snippets.length > 20);
  assert.deepEqual(failing, broken.sort(), `${stdout}\nMarked as breaks: ${broken}`);
}

async function runCommandLines(folder) {
  const [ran, wrong] = [[], []];
  for (const examples of PAGES.filter((page) => page.some((example) => commandLinesOf(example).length > 0)))
    await runPage(folder, examples, async (example, cwd, env) => {
      const failures = [];
      for (const line of commandLinesOf(example)) {
        const { exitCode, stderr } = await start(
          cwd,
          process.execPath,
          [commandFile(folder), ...argumentsOf(line)],
          env,
        );
        if (exitCode !== example.exitCode) failures.push(`${line}\nexited with ${exitCode}: ${stderr}`);
        ran.push(line);
      }
      if (!example.brokenBy) wrong.push(...failures);
      else if (example.language !== 'ts' && failures.length === 0) wrong.push(`${example.code}is no break.`);
    });
  assert(ran.length > 40);
  assert(wrong.length === 0, wrong.join('\n'));
}

/** `folder` has the package installed, and what the manual's code imports. */
export const checkReleasedManual = (folder) =>
  Promise.all([
    step("the code of the last release's manual compiles", () => compileCode(folder)),
    step("the command lines of the last release's manual run", () => runCommandLines(folder)),
    step('each break of that manual has its upgrade step in the changelog', () => {
      const changelog = readInstalled(folder, 'CHANGELOG.md');
      assert.deepEqual(
        EXAMPLES.filter(({ brokenBy }) => brokenBy && !changelog.includes(brokenBy)),
        [],
      );
    }),
  ]);
