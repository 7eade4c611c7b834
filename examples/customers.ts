// Every customer, with its users, devices and open tickets. It only reads.
import type { ClientEvent } from 'workspace-security-sdk';
import { mapWorkspaces } from 'workspace-security-sdk/msp';
import { reportFailures, run } from './support/connect.js';
import { onProgress } from './support/progress.js';

const events: ClientEvent['type'][] = [];
const count = (type: ClientEvent['type']): number => events.filter((each) => each === type).length;

await run(
  async (msp) => {
    const result = await mapWorkspaces(
      msp,
      async (client, workspace) => {
        if (workspace.type === 'channel') return undefined;
        const [users, devices, tickets] = await Promise.all([
          client.users.list().toArray(),
          client.devices.list().toArray(),
          client.tickets.list().toArray(),
        ]);
        return [
          users.length,
          devices.length,
          tickets.filter((ticket) => !ticket.ticketDetails?.processed).length,
        ];
      },
      { onProgress },
    );

    const print = (name: string, cells: unknown[]): void =>
      console.log(name.padEnd(28) + cells.map((cell) => String(cell).padStart(14)).join(''));
    print('Customer', ['Users', 'Devices', 'Open tickets']);
    for (const { workspace, value } of reportFailures(result)) {
      if (value) print(workspace.displayName ?? workspace.id, value);
    }
    console.log(
      `\nRequests: ${count('request')}  Rate-limit pauses: ${count('rate_limit_pause')}  Tokens: ${count('token_refresh')}`,
    );
  },
  {
    readOnly: true,
    onEvent: ({ type }) => events.push(type),
    mock: {
      usersPerCustomer: (index) => (index === 2 ? 1800 : 8 + ((index * 37) % 90)),
      rateLimit: { limit: 20 },
    },
  },
);
