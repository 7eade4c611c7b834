import type { IncomingMessage, ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

type Respond = (path: string, init: RequestInit) => Promise<Response>;

/** Serves `respond` on loopback. A network error or a broken body becomes a real reset. */
export async function listen(
  respond: Respond,
  port: number,
): Promise<{ url: string; close(): Promise<void> }> {
  // Imported here, so that the rest of the mock runs where there is no node:http.
  const { createServer } = await import('node:http');
  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    relay(respond, request, response).catch(() => request.socket.resetAndDestroy());
  });
  await new Promise<void>((resolve, reject) =>
    server.once('error', reject).listen(port, '127.0.0.1', resolve),
  );
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

async function relay(respond: Respond, request: IncomingMessage, response: ServerResponse): Promise<void> {
  let body = '';
  for await (const chunk of request.setEncoding('utf8')) body += chunk;
  const headers = request.headers as Record<string, string>;
  const answer = await respond(request.url ?? '/', { method: request.method, headers, body: body || null });

  response.writeHead(answer.status, Object.fromEntries(answer.headers));
  try {
    for await (const chunk of answer.body ?? []) response.write(chunk);
    response.end();
  } catch {
    // What was written must arrive first, or this would be a plain reset.
    response.write('', () => request.socket.end());
  }
}
