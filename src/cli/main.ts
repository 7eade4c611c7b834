#!/usr/bin/env node
import { closeSync, createWriteStream, fstatSync } from 'node:fs';
import { EXIT, type Host } from './host.js';
import { run } from './run.js';

// npx passes on a Ctrl-C that the terminal has already sent to us, so one press can come twice.
const SAME_PRESS_MS = 1000;

// Closing the window sends SIGHUP, and Ctrl-Break on Windows sends SIGBREAK.
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGBREAK'];

// How long the process stays after the run: briefly, or longer while someone may still read its messages.
const LINGER_MS = 500;
const UNREAD_MESSAGES_MS = 120_000;

const stop = new AbortController();
let firstAt: number | undefined;
for (const name of STOP_SIGNALS) {
  process.on(name, () => {
    firstAt ??= performance.now();
    if (performance.now() - firstAt > SAME_PRESS_MS) process.exit(EXIT.stopped);
    stop.abort();
  });
}

// As it exits, Node 20 restores the terminal's settings, and dumps core if the terminal has gone.
process.once('SIGHUP', () => process.once('exit', () => [0, 1, 2].map((fd) => closeSync(fd))));

// On a full disk, process.stdout takes half a write to a file for a whole one, and an export would move on.
const { fd } = process.stdout;
const stdout = fstatSync(fd).isFile() ? createWriteStream('', { fd, autoClose: false }) : process.stdout;

const host: Host = {
  env: process.env,
  // Opened only if it is needed, since a scheduler may give the process none.
  get stdin() {
    return process.stdin;
  },
  stdout,
  stderr: process.stderr,
  signal: stop.signal,
};
process.exitCode = await run(process.argv.slice(2), host);

// Node cannot cancel a write to a stalled reader, or a read of a pipe, and either would keep the process alive.
const hasUnreadMessages = process.stderr.writableLength > 0 && !stop.signal.aborted;
if (process.exitCode !== EXIT.ok)
  setTimeout(() => process.exit(), hasUnreadMessages ? UNREAD_MESSAGES_MS : LINGER_MS).unref();
