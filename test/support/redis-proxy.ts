import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** Stands before the Redis at the socket `path`. It drops the connection once, after Redis has run a matching request. */
export async function droppingProxy(path, request) {
  let hasDropped = false;
  const server = createServer((client) => {
    const redis = connect(path);
    let dropsReply = false;
    client.on('data', (bytes) => {
      if (!hasDropped && request.test(bytes)) [dropsReply, hasDropped] = [true, true];
      redis.write(bytes);
    });
    redis.on('data', (bytes) => (dropsReply ? client.destroy() : client.write(bytes)));
    client.on('error', () => {}).on('close', () => redis.destroy());
    redis.on('error', () => {}).on('close', () => client.destroy());
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return { url: `redis://127.0.0.1:${server.address().port}`, hasDropped: () => hasDropped };
}
