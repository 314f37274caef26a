import type { Command } from 'commander';
import { settingsFor } from './flags';

export function addRelayCommands(program: Command): void {
  const relay = program
    .command('relay')
    .description('run the public end of --tunnel on a server of your own')
    .option('--public-url <url>', 'the address that people use, such as https://relay.example.org')
    .action(async ({ publicUrl }: { publicUrl?: string }) => {
      await (await import('./relay')).relay(settingsFor(relay), publicUrl);
    });

  relay
    .command('add-user <email>')
    .description('add an account; asks for its password, or reads it from stdin')
    .action(async (email: string) => (await import('./relay-users')).addUser(settingsFor(relay), email));
  relay
    .command('set-password <email>')
    .description("change an account's password, and log out its computer and assistants")
    .action(async (email: string) => (await import('./relay-users')).setPassword(settingsFor(relay), email));
  relay
    .command('remove-user <email>')
    .description('delete an account and its tokens')
    .action(async (email: string) => (await import('./relay-users')).removeUser(settingsFor(relay), email));
  relay
    .command('list-users')
    .description('list the accounts and their endpoints')
    .action(async () => (await import('./relay-users')).listUsers(settingsFor(relay)));
}
