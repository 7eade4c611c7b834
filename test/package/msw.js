import { install, newConsumer, run, step } from './support.js';

// The checkout has msw 2, since this one needs Node 22.12.
const MSW_3 = 'msw@3.0.13';

export const checkMswHandlers = (folder, node = process.execPath) => run(folder, node, 'msw.mjs');

/** `node` is a Node of 22.12 or later. */
export const checkMsw3 = (tarball, node) =>
  step(`it installs beside ${MSW_3}, which serves mock.handlers`, async () => {
    const folder = newConsumer();
    await install(folder, MSW_3);
    await install(folder, tarball);
    await checkMswHandlers(folder, node);
  });
