// The manual's shell examples in PowerShell 7, through the script that npm installs on Windows.
import assert from 'node:assert';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { argumentsOf, commandLinesOf, examplesOf, missingLines } from '../project/manual-examples.js';
import { runPage } from './manual-page.js';
import { commandFile, emptyFolder, installedPath, readInstalled, run, start, step } from './support.js';

/** A PATH on which `workspace-security` is npm's PowerShell script for `program`. npm writes it only on Windows. */
async function pathWithShim(program) {
  const shim = join(emptyFolder(), 'workspace-security');
  await createRequire(process.env.npm_execpath)('cmd-shim')(program, shim);
  // The script for POSIX shells.
  rmSync(shim);
  return [dirname(shim), process.env.PATH].join(delimiter);
}

/** `folder` has the package installed. */
export async function checkPowerShell(folder, pwsh) {
  const scriptFile = join(emptyFolder(), 'example.ps1');
  const PATH = await pathWithShim(commandFile(folder));

  async function runScript(script, cwd, env) {
    writeFileSync(scriptFile, `$ErrorActionPreference = 'Stop'\n${script}\nexit $LASTEXITCODE`);
    const quiet = { POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off', NO_COLOR: '1' };
    const args = ['-NoProfile', '-NonInteractive', '-File', scriptFile];
    return start(cwd, pwsh, args, { PATH, HOME: cwd, ...quiet, ...env });
  }

  async function outputOf(script, env) {
    const { exitCode, stdout, stderr } = await runScript(script, emptyFolder(), env);
    assert.deepEqual([exitCode, stderr.includes('example.ps1')], [0, false], stdout + stderr);
    return stdout.trim();
  }

  const docs = readdirSync(installedPath(folder, 'docs')).filter((name) => name.endsWith('.md'));
  const pages = ['README.md', ...docs.map((name) => `docs/${name}`)].map((page) => [
    page,
    examplesOf(readInstalled(folder, page)),
  ]);
  const blocksIn = (wanted) =>
    pages.flatMap(([, examples]) => examples).filter(({ language }) => language === wanted);

  console.log((await run(folder, pwsh, '--version')).trim());

  await step('PowerShell hands on each argument of the manual and of the help as it was typed', async () => {
    const lines = [...blocksIn('sh').flatMap(commandLinesOf), ...(await helpExamples(folder))];
    const echo = join(folder, 'echo-arguments.cjs');
    writeFileSync(echo, '#!/usr/bin/env node\nconsole.log(JSON.stringify(process.argv.slice(2)));');
    const script = lines.map((line) => `try { Invoke-Expression ${quoted(line)} } catch { '[]' }`).join('\n');
    const received = (await outputOf(script, { PATH: await pathWithShim(echo), HOME: '~' })).split('\n');
    assert(lines.length > 50);
    assert.deepEqual(
      lines.filter((line, n) => received[n] !== JSON.stringify(argumentsOf(line))),
      [],
    );
  });

  await step('every PowerShell block parses, also those that need Windows to run', () =>
    outputOf(
      blocksIn('powershell')
        .map(({ code }) => `$null = [scriptblock]::Create(${quoted(code)})`)
        .join('\n'),
    ),
  );

  await step('PowerShell pipes into the command', async () => {
    const roster = 'workspace-security roster - --customer customer-1 --mock';
    assert.match(await outputOf(`"email,name", "zoë@customer-1.example,Zoë" | ${roster}`), /zoë@/);
  });

  await step('PowerShell completes a command and a flag', async () => {
    const script = `workspace-security completion powershell | Out-String | Invoke-Expression
      'workspace-security ros', 'workspace-security roster a.csv --ap' |
        ForEach-Object { (TabExpansion2 $_ $_.Length).CompletionMatches.CompletionText }`;
    assert.deepEqual((await outputOf(script)).split(/\s+/), ['roster', '--apply']);
  });

  for (const [page, examples] of pages) {
    if (examples.some((example) => scriptOf(example)))
      await step(`${page} in PowerShell`, () => checkPage(folder, examples, runScript));
  }
}

const quoted = (text) => `'${text.replaceAll("'", "''")}'`;

async function helpExamples(folder) {
  const command = (...args) => run(folder, process.execPath, commandFile(folder), ...args);
  const lines = [];
  for (const name of (await command('complete', '--', '')).match(/^(?!help\b)\w+/gm))
    lines.push(...((await command('help', name)).match(/(?<=^ {2})workspace-security .*/gm) ?? []));
  return lines;
}

/** What to run of a block, if anything: the command's own lines of an `sh` block, or all of a PowerShell one. */
function scriptOf(example) {
  const { language, code, isRun, file, exitCode } = example;
  if (!isRun || file) return '';
  if (language === 'powershell') return code.includes('workspace-security ') ? code : '';
  const lines = language === 'sh' ? commandLinesOf(example) : [];
  return lines.join(`\nif ($LASTEXITCODE -ne ${exitCode}) { exit $LASTEXITCODE }\n`);
}

const checkPage = (folder, examples, runScript) =>
  runPage(folder, examples, async (example, cwd, env) => {
    const script = scriptOf(example);
    if (!script) return;
    const { exitCode, stdout, stderr } = await runScript(script, cwd, env);
    const story = `${example.code}exited with ${exitCode}, and printed:\n${stdout.slice(0, 1000)}${stderr}`;
    assert.equal(exitCode, example.exitCode, story);
    const missing = missingLines(example, stdout + stderr);
    assert.deepEqual(missing, [], `${story}but not:\n${missing.join('\n')}`);
  });
