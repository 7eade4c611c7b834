import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../cli/support.js';
import { runNode } from '../support/run-script.js';
import { read } from './files.js';

test("the client's page runs as plain JavaScript, and prints what it says", async () => {
  const blocks = [...read('docs/client.md').matchAll(/^```ts\n(.*?)^```/gms)].map(([, code]) => code);
  const isTest = (code) => code.includes('node:test');
  const run = (name, code) => {
    const file = join(tempFolder(), name);
    writeFileSync(file, code.join('\n'));
    return runNode([file]);
  };

  const [tried, tested] = await Promise.all([
    run(
      'try.mjs',
      blocks.filter((code) => !isTest(code)),
    ),
    run('add.test.mjs', blocks.filter(isTest)),
  ]);
  expect(tried).toMatchObject({ code: 0 });
  expect(tried.stdout).toMatch(/^Harbor Dental\n(\S+ true\n)+not_found not_applied\nworkspace-created\n$/);
  expect(tested).toMatchObject({ code: 0, stdout: expect.stringContaining('pass 1') });
});
