import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { createMockApi } from 'workspace-security-sdk/testing';
import { run } from '../../src/cli/run.js';
import { envFor } from '../support/run-script.js';

export function tempFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'command-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Works in an empty folder until the test ends, for command lines that name files. */
export function workInTempFolder() {
  const [checkout, folder] = [process.cwd(), tempFolder()];
  process.chdir(folder);
  onTestFinished(() => process.chdir(checkout));
  return folder;
}

/** A stream that keeps its text. `take` may delay or refuse a write. */
export function sink(take = (_text, done) => done()) {
  const stream = Object.assign(
    new Writable({
      write: (chunk, _, done) =>
        take(String(chunk), (error) => {
          if (!error) stream.text += chunk;
          done(error);
        }),
    }),
    { text: '' },
  );
  return stream;
}

export const systemError = (code) => Object.assign(new Error(code), { code });
export const utf16 = (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le');
export const words = (line) => (Array.isArray(line) ? line : line.split(' '));

/** The streams of a terminal on which `typed` is entered. */
export const terminal = (typed) => ({
  stdin: Object.assign(Readable.from([typed]), { isTTY: true }),
  stderr: Object.assign(sink(), { isTTY: true }),
});

export const statuses = ({ records }) => [...new Set(records.map(({ status }) => status))].sort();

export const envText = (env) =>
  Object.entries(env)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');

/** Runs a command line in this process. */
export async function command(
  line,
  {
    env = {},
    stdin = Readable.from([]),
    stdout = sink(),
    stderr = sink(),
    signal = new AbortController().signal,
  } = {},
) {
  const code = await run(words(line), { env, stdin, stdout, stderr, signal });
  return { code, stdout: stdout.text, stderr: stderr.text };
}

/** A mock on a socket, which the command takes for a real tenant, and a folder for its files and state. */
export async function tenant(options = {}, folder = tempFolder()) {
  const sizes = { usersPerCustomer: 5, devicesPerCustomer: 4, ticketsPerCustomer: 2, usageDays: 3 };
  const mock = createMockApi({ customers: 3, channels: 0, ...sizes, ...options });
  const server = await mock.listen();
  onTestFinished(server.close);
  const env = envFor(server.clientOptions);
  const cli = (line, host = {}) =>
    command(['--state-dir', join(folder, 'state'), ...words(line)], { env, ...host });
  return {
    mock,
    env,
    folder,
    cli,
    async json(line, host) {
      const result = await cli([...words(line), '--format', 'json'], host);
      return { ...result, records: JSON.parse(result.stdout) };
    },
    file(name, content) {
      const path = join(folder, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      return path;
    },
    writes: () =>
      mock.requests.filter(
        ({ method, operation }) => method !== 'GET' && !/token|bundleInfo/.test(operation),
      ),
    /** How many actions each device has had. */
    actionCounts: () =>
      [...mock.workspaces.values()].flatMap(({ devices }) => devices.map(({ actions }) => actions.length)),
  };
}

/** Calls `interrupt` when the mock has the `nth` request of an operation, and delays that reply. */
export function atRequest(mock, operation, nth, interrupt) {
  let seen = 0;
  mock.inject({
    operation,
    delayMs: 50,
    when() {
      if (++seen === nth) interrupt();
      return seen === nth;
    },
  });
}
