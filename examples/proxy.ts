// Sends every request, the token's too, through a corporate proxy.
//   npx tsx examples/proxy.ts http://proxy.example:3128
import { fetch, ProxyAgent, type RequestInit } from 'undici';
import { fail, run } from './support/connect.js';

const proxyUrl = process.argv[2];
if (proxyUrl) {
  const dispatcher = new ProxyAgent(proxyUrl);
  await run(
    async (msp) => console.log(`Reached ${(await msp.workspaces.get()).displayName} through the proxy.`),
    {
      readOnly: true,
      // undici's types are its own, though they describe the same objects.
      fetch: (url, init) =>
        fetch(url, { ...(init as RequestInit), dispatcher }) as Promise<unknown> as Promise<Response>,
    },
  );
} else fail("Pass the proxy's URL.");
