import { Command } from 'commander';

export const command = () => new Command('customers').description('list the workspaces below yours');

export const examples = ['customers --mock', 'customers -e us.env --output customers.csv'];
