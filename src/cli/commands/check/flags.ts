import { Command } from 'commander';

export const command = () =>
  new Command('check').description('test whether the service answers as this package expects');

export const examples = ['check -e us.env'];
