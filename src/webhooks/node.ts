import type { WebhookHandler } from './handler.js';

// The parts of node:http and Fastify that are used, so that this entry needs neither Node nor its types.
// They are aliases, which a user's declaration file can spell out.
type NodeRequest = AsyncIterable<Uint8Array> & {
  method?: string | undefined;
  headers: Record<string, string | string[] | undefined>;
  readableEnded: boolean;
  /** Set by a body parser. */
  body?: unknown;
};

type NodeResponse = {
  writeHead(status: number, headers: Record<string, string>): unknown;
  end(body: string): unknown;
};

type FastifyRequest = {
  raw: NodeRequest;
  body?: unknown;
};

type FastifyReply = {
  send(answer: Response): unknown;
};

/** Adapts a handler for `node:http`, Express and Fastify, with or without a body parser before it. */
export function toNodeHandler(
  handler: WebhookHandler,
): (request: NodeRequest | FastifyRequest, response: NodeResponse | FastifyReply) => Promise<void> {
  return async (request, response) => {
    let answer: Response;
    try {
      const message = 'writeHead' in response ? (request as NodeRequest) : (request as FastifyRequest).raw;
      answer = await handler(toRequest(message, request.body));
    } catch {
      // A rejection would take a plain node:http server down.
      answer = new Response('The handler failed', { status: 500 });
    }
    const headers = Object.fromEntries(answer.headers);
    // Otherwise Node would go on reading the body that was refused.
    if (answer.status === 413) headers['connection'] = 'close';
    if ('writeHead' in response) {
      response.writeHead(answer.status, headers);
      response.end(await answer.text());
    } else {
      await response.send(new Response(answer.body, { status: answer.status, headers }));
    }
  };
}

function toRequest(request: NodeRequest, parsed: unknown): Request {
  const headers = Object.entries(request.headers)
    .filter(([name]) => !name.startsWith(':'))
    .map(([name, value]): [string, string] => [name, String(value)]);
  const url = 'http://localhost/';
  // `Request` refuses some methods, and all but one get the same answer.
  if (request.method !== 'POST') return new Request(url, { headers });
  const init = {
    method: 'POST',
    headers,
    body: request.readableEnded ? parsedBody(parsed) : stream(request),
    duplex: 'half',
  };
  return new Request(url, init);
}

const parsedBody = (body: unknown): BodyInit =>
  typeof body === 'string' || ArrayBuffer.isView(body) ? (body as BodyInit) : JSON.stringify(body ?? null);

/** Cancelling it only stops the reading: destroying the request would lose the answer. */
function stream(request: NodeRequest): ReadableStream<Uint8Array> {
  const chunks = request[Symbol.asyncIterator]();
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    const { done, value } = await chunks.next();
    if (done) controller.close();
    else controller.enqueue(value);
  };
  return new ReadableStream({ pull }, { highWaterMark: 0 });
}
