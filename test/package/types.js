import { copyFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bin, run, step } from './support.js';

// docs/hosts.md states this version. 4.9 cannot parse zod's declarations.
export const OLDEST_TYPESCRIPT = 'typescript@5.0.2';

const STRICT = {
  strict: true,
  exactOptionalPropertyTypes: true,
  target: 'es2022',
  lib: ['es2022', 'dom'],
  // Our declarations are checked, but not the compiler's own.
  skipLibCheck: false,
  skipDefaultLibCheck: true,
};
const NODE_NEXT = { module: 'nodenext', types: ['node'] };
const BUNDLER = { module: 'esnext', moduleResolution: 'bundler', types: [] };

export async function checkTypes(folder) {
  function compile(tsc, options, include) {
    const compilerOptions = { ...STRICT, ...options };
    writeFileSync(join(folder, 'tsconfig.json'), JSON.stringify({ compilerOptions, include }));
    return run(folder, tsc);
  }
  const consumers = ['strict.mts', 'strict.cts'];
  copyFileSync(join(folder, 'strict.mts'), join(folder, 'strict.cts'));

  await step('a strict consumer, and a program written against each release, compile under nodenext', () =>
    compile(bin('tsc'), { ...NODE_NEXT, outDir: 'compiled', rootDir: '.' }, [...consumers, 'released']),
  );
  for (const release of readdirSync(join(folder, 'released'))) {
    await step(`the program written against ${release} runs`, () =>
      run(folder, process.execPath, `compiled/released/${release}/program.mjs`),
    );
  }
  await step('a strict consumer compiles under bundler', () =>
    compile(bin('tsc'), { ...BUNDLER, noEmit: true }, ['strict.mts']),
  );
  await step(`a strict consumer compiles with ${OLDEST_TYPESCRIPT}`, () =>
    compile(bin('tsc', folder), { ...NODE_NEXT, noEmit: true, skipLibCheck: true }, consumers),
  );
}
