import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createMockApi } from 'workspace-security-sdk/testing';
import { command, envText, workInTempFolder } from '../cli/support.js';
import { envFor } from '../support/run-script.js';
import { PAGES, read } from './files.js';
import { argumentsOf, commandLinesOf, examplesOf, missingLines } from './manual-examples.js';

const isShell = ({ language }) => language === 'sh' || language === 'bash';
const WITH_COMMANDS = PAGES.map((page) => [page, examplesOf(read(page))]).filter(([, examples]) =>
  examples.some((example) => isShell(example) && commandLinesOf(example).length > 0),
);

/** What bash and PowerShell, or cmd.exe, would not read alike, once the text in double quotes is taken out. */
const NOT_PORTABLE = /['`<>|&;,*?#(){}\\]| @/;

async function servedMock(...envFiles) {
  const server = await createMockApi().listen();
  onTestFinished(server.close);
  const env = envFor(server.clientOptions);
  for (const file of envFiles) writeFileSync(file, envText(env));
  return env;
}

test('the manual has command lines to run', () => {
  expect(WITH_COMMANDS.length).toBeGreaterThan(3);
});

test.each(WITH_COMMANDS)('the sh examples of %s mean the same in every shell', (_, examples) => {
  const lines = examples.filter(({ language }) => language === 'sh').flatMap(commandLinesOf);
  expect(
    lines.filter((line) => line.includes('$') || NOT_PORTABLE.test(line.replace(/"[^"]*"/g, ''))),
  ).toEqual([]);
});

test.each(WITH_COMMANDS)('the command lines of %s run, and print what it shows', async (_, examples) => {
  const examplesFolder = resolve('examples');
  const folder = workInTempFolder();
  cpSync(examplesFolder, folder, { recursive: true });
  // The examples name months, and the mock's history ends today.
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-12-25T12:00Z'), shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const env = await servedMock('mock.env', 'us.env');
  await servedMock('de.env');
  // So that a line with ~ or --state-dir stays in the folder.
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, folder);

  for (const example of examples) {
    if (example.file) {
      mkdirSync(dirname(resolve(example.file)), { recursive: true });
      writeFileSync(example.file, example.code);
    }
    const lines = isShell(example) && example.isRun ? commandLinesOf(example) : [];
    let printed = '';
    for (const line of lines) {
      const state = /--state-dir|--redis/.test(line) ? [] : ['--state-dir', join(folder, 'state')];
      const { code, stdout, stderr } = await command([...argumentsOf(line), ...state], { env });
      expect(code, `${line}\n${stderr}`).toBe(example.exitCode);
      printed += stdout + stderr;
    }
    if (lines.length > 0) expect(missingLines(example, printed), printed.slice(0, 2000)).toEqual([]);
  }
});
