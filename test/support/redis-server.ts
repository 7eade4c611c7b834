import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const CURE =
  'Install Redis (apt install redis-server, brew install redis, or micromamba install -c conda-forge redis-server) and put redis-server on the PATH.';

/** Starts a redis-server of the caller's own, on a private socket and with nothing saved. End it with `close`. */
export async function startRedis(...settings) {
  const folder = mkdtempSync(join(tmpdir(), 'redis-'));
  const address = join(folder, 'socket');
  let server: ChildProcess;

  function start() {
    const options = ['--port', '0', '--unixsocket', address, '--save', '', '--dir', folder, ...settings];
    server = spawn('redis-server', options, { stdio: ['ignore', 'pipe', 'inherit'] });
    let log = '';
    return new Promise((resolve, reject) => {
      server.stdout.on('data', (text) => {
        log += text;
        if (/ready to accept connections/i.test(log)) resolve();
      });
      server.on('error', (error) => reject(new Error(`redis-server did not start (${error.code}). ${CURE}`)));
      server.on('close', () => reject(new Error(`redis-server ended early:\n${log}`)));
    });
  }

  async function stop() {
    if (server.pid && server.kill('SIGKILL')) await once(server, 'exit');
  }

  async function close() {
    await stop();
    rmSync(folder, { recursive: true, force: true });
  }

  await start().catch(async (error) => {
    await close();
    throw error;
  });
  return {
    address,
    /** Kills the server. Its data is lost. */
    stop,
    /** Brings it back empty, at the same address. */
    restart: () => stop().then(start),
    /** Connections stay open, and nothing is answered until `thaw`. */
    freeze: () => server.kill('SIGSTOP'),
    thaw: () => server.kill('SIGCONT'),
    close,
  };
}
