#!/usr/bin/env node
// What npm installs as the command. It is built as one CommonJS file, since Node's loader of ES modules alone would
// double the time of --help or of a Tab press. A line that names a job is handed to main.ts, which parses it again.
import { parse } from './program.js';

void parse(process.argv.slice(2), process, async () => {
  await import('./main.js');
  return Number(process.exitCode);
}).then((exitCode) => {
  process.exitCode = exitCode;
});
