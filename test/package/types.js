import assert from 'node:assert';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { bin, readInstalled, run, step } from './support.js';
import { exportingEveryType, importsOf } from './types-reachable.js';

// docs/hosts.md states this version. 4.9 cannot parse zod's declarations.
export const OLDEST_TYPESCRIPT = 'typescript@5.0.2';

const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  target: 'es2022',
  lib: ['es2022', 'dom'],
  noEmit: true,
  // Our declarations are checked, but not the compiler's own.
  skipLibCheck: false,
  skipDefaultLibCheck: true,
};
const NODE_NEXT = { module: 'nodenext', types: ['node'] };
const BUNDLER = { module: 'esnext', moduleResolution: 'bundler', types: [] };

/** Code with `|` for the cursor, and what an editor should offer there. */
const COMPLETIONS = [
  [
    "client.tickets.performAction('t', { eventAction: '|' })",
    'markAsProcessed',
    'addToDataGovernancePermissions',
  ],
  ["client.subscriptions.update({ bundles: ['|'] })", 'coroComplete'],
  ["client.webhooks.update('h', { triggers: ['|'] })", 'protectedDevicesAdded'],
  ["(await client.devices.list().first())?.osType === '|'", 'WINDOWS'],
  ["listDevices(client, { os: '|' })", 'windows', 'macos'],
];

function checkCompletions(file, options) {
  const start = `import { listDevices } from 'workspace-security-sdk/msp';
    declare const client: import('workspace-security-sdk').SecurityApiClient;\n`;
  const marked = start + COMPLETIONS.map(([code]) => code).join(';\n');
  writeFileSync(file, marked.replaceAll('|', ''));
  const editor = ts.createLanguageService({
    ...ts.sys,
    useCaseSensitiveFileNames: () => true,
    getCompilationSettings: () => options,
    getDefaultLibFileName: ts.getDefaultLibFilePath,
    getScriptFileNames: () => [file],
    getScriptVersion: () => '1',
    getScriptSnapshot: (name) => ts.ScriptSnapshot.fromString(ts.sys.readFile(name) ?? ''),
  });
  for (const [n, { index }] of [...marked.matchAll(/\|/g)].entries()) {
    const [code, ...wanted] = COMPLETIONS[n];
    const offered = editor.getCompletionsAtPosition(file, index - n)?.entries.map(({ name }) => name) ?? [];
    for (const name of wanted) assert(offered.includes(name), `${code} offers ${offered}, and not ${name}`);
  }
}

/** `project` is a folder inside `folder`, where the package is installed. */
async function checkNewProject(folder, project) {
  await run(project, bin('tsc'), '--init');
  const { config } = ts.readConfigFile(join(project, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, project);

  await step(
    "under tsc --init's settings, slips do not compile, every type can be exported, and the rest runs",
    async () => {
      const entries = Object.keys(JSON.parse(readInstalled(folder, 'package.json')).exports)
        .filter((path) => !path.endsWith('.json'))
        .map((path) => `workspace-security-sdk${path.slice(1)}`);
      const file = join(project, 'every-type.mts');
      writeFileSync(file, importsOf(entries));
      writeFileSync(file, exportingEveryType(file, options));
      await run(project, bin('tsc'));
      await run(project, process.execPath, 'records.mjs');
    },
  );
  await step('an editor completes the known values', () =>
    checkCompletions(join(project, 'editing.mts'), options),
  );
}

export async function checkTypes(folder) {
  function compile(tsc, options, include) {
    const compilerOptions = { ...STRICT, ...options };
    writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, include }));
    return run(folder, tsc);
  }
  const consumers = ['strict.mts', 'strict.cts'];
  copyFileSync(join(folder, 'strict.mts'), join(folder, 'strict.cts'));

  await step('a strict consumer compiles under nodenext', () => compile(bin('tsc'), NODE_NEXT, consumers));
  await step('a strict consumer compiles under bundler', () => compile(bin('tsc'), BUNDLER, ['strict.mts']));
  await step(`a strict consumer compiles with ${OLDEST_TYPESCRIPT}`, () =>
    compile(bin('tsc', folder), { ...NODE_NEXT, skipLibCheck: true }, consumers),
  );
  await checkNewProject(folder, join(folder, 'types'));
}
