import { X509Certificate } from 'node:crypto';
import { createServer, request } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { connect } from 'node:net';
import { pipeline } from 'node:stream';
import { generate } from 'selfsigned';
import { listening } from '../support/setup.js';
import { tenant } from './support.js';

/** A name that no resolver knows, so only the proxy can reach it. */
export const HOST = 'api.tenant.invalid';

const KEYS = { keyType: 'ec', algorithm: 'sha256' };
const authority = await generate([{ name: 'commonName', value: 'Company Root' }], {
  ...KEYS,
  extensions: [{ name: 'basicConstraints', cA: true }],
});
const altNames = [
  { type: 2, value: HOST },
  { type: 2, value: 'localhost' },
];
const leaf = await generate([{ name: 'commonName', value: HOST }], {
  ...KEYS,
  extensions: [{ name: 'subjectAltName', altNames }],
  ca: { key: authority.private, cert: authority.cert },
});

export const ROOT = { pem: authority.cert, der: new X509Certificate(authority.cert).raw };
export const CERTIFICATE = { key: leaf.private, cert: leaf.cert };

/** The mock behind a certificate from the company's own authority, and a proxy whose every tunnel leads there. */
export async function companyNetwork(options = {}) {
  const service = await tenant(options);
  const mockUrl = service.env.SECURITY_API_BASE_URL;
  const front = createTlsServer(CERTIFICATE, (incoming, response) => {
    const { url, method, headers } = incoming;
    const passed = request(mockUrl + url, { method, headers }, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
    );
    // So that each request needs a tunnel of its own.
    response.shouldKeepAlive = false;
    pipeline(incoming, passed, () => {});
  });
  const { port } = new URL(await listening(front));

  /** `refuse` may answer on the socket, and then returns something. */
  const proxy = { tunnels: [], refuse: (_socket, _request) => undefined };
  const tunnel = (incoming, socket) => {
    const login = Buffer.from(incoming.headers['proxy-authorization']?.slice(6) ?? '', 'base64').toString();
    proxy.tunnels.push({ to: incoming.url, login });
    socket.on('error', () => {});
    if (proxy.refuse(socket, incoming)) return;
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    pipeline(socket, connect(port, '127.0.0.1'), socket, () => {});
  };
  const hostOf = async (server) => new URL(await listening(server.on('connect', tunnel)));
  const address = (await hostOf(createServer())).host;
  const tlsAddress = `localhost:${(await hostOf(createTlsServer(CERTIFICATE))).port}`;

  const env = {
    ...service.env,
    SECURITY_API_BASE_URL: `https://${HOST}:${port}`,
    SECURITY_API_AUDIENCE: mockUrl,
    NODE_EXTRA_CA_CERTS: service.file('root.pem', ROOT.pem),
  };
  return {
    ...service,
    env,
    port,
    proxy,
    address,
    tlsAddress,
    run: (line, more) => service.cli(line, { env: { ...env, ...more } }),
    envFile: (name, more) =>
      service.file(
        name,
        Object.entries({ ...env, ...more })
          .map(([variable, value]) => `${variable}='${value}'\n`)
          .join(''),
      ),
  };
}
