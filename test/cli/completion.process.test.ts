import { x } from 'tinyexec';
import { expect, test } from 'vitest';
import { posixOnly } from '../support/platform.js';
import { command } from './support.js';

/** Loads the script twice, and presses Tab after `ros`. */
async function pressTab(setUp) {
  const { stdout: script } = await command('completion bash');
  const lines = [
    setUp,
    'workspace-security() { printf "roster\\tsync a staff list\\n:0\\n"; }',
    'eval "$1"; eval "$1"',
    '$(complete -p workspace-security | grep -o "__[a-z_]*"); echo "$COMPREPLY"',
  ];
  return x('bash', ['--norc', '-c', lines.join('\n'), 'bash', script]);
}

test('the script for bash can be loaded twice', async (context) => {
  posixOnly(context, 'bash');
  const helper = '_get_comp_words_by_ref() { cur=ros; words=(workspace-security ros); }';
  expect(await pressTab(helper)).toMatchObject({ stdout: 'roster\n', stderr: '' });
});

test('without its helper package, Tab in bash says what to install', async (context) => {
  posixOnly(context, 'bash');
  expect((await pressTab('')).stderr.trim()).toMatch(/^Tab completion needs the package bash-completion.*$/);
});
