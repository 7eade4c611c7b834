import { Command } from 'commander';

export const command = () =>
  new Command('whoami').description('test the credentials, and show the tenant and the state in use');

export const examples = ['whoami -e us.env'];
