import { expect, test } from 'vitest';
import { command } from './support.js';

/** What a shell's script gets for a Tab press at the end of `line`. */
async function pressTab(line) {
  const lines = (await command(`complete -- ${line}`)).stdout.trimEnd().split('\n');
  return { offersFiles: lines.pop() === ':0', words: lines.map((each) => each.split('\t')[0]) };
}

test.each([
  ['ros', ['roster']],
  ['compl', ['completion']],
  ['devices malw', ['malwareScan']],
  ['roster staff.csv --ap', ['--apply']],
  ['-e us.env customers --format js', ['json', 'jsonl']],
])('Tab after "%s" offers %j', async (line, words) => {
  expect(await pressTab(line)).toEqual({ words, offersFiles: false });
});

test.each(['roster ', 'roster sta', 'customers -e us', 'usage --output '])(
  'Tab after "%s" leaves the shell to offer files',
  async (line) => {
    expect(await pressTab(line)).toEqual({ words: [], offersFiles: true });
  },
);

test.each(['bash', 'zsh', 'fish', 'powershell'])(
  'the script for %s asks the installed command',
  async (shell) => {
    const { code, stdout } = await command(`completion ${shell}`);
    expect(code).toBe(0);
    expect(stdout).toMatch(/workspace-security complete '?--/);
  },
);

test.each(['completion', 'completion cmd', 'completion bash --output tab.sh'])(
  '%s is a wrong call',
  async (line) => {
    expect(await command(line)).toMatchObject({ code: 2, stdout: '' });
  },
);
