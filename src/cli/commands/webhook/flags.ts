import { Argument, Command } from 'commander';
import type { FlagsOf } from '../../flags/global.js';

export const SECRET_VARIABLE = 'SECURITY_API_WEBHOOK_SECRET';

export const command = () =>
  new Command('webhook')
    .description('send one signed sample event to your own receiver')
    .addArgument(new Argument('<action>', `it signs with ${SECRET_VARIABLE}`).choices(['send']))
    .argument('<type>', "the event's type, such as protected-users-added")
    .requiredOption('--url <url>', 'where your receiver listens');

export const examples = ['webhook send protected-users-added --url http://127.0.0.1:3000/hooks'];

export type Flags = FlagsOf<typeof command>;
