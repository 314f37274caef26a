import { Argument, type Command, Option } from 'commander';
import { CLIENT_NAMES, type ClientName } from './setup/client-names';
import type { SetupFlags } from './setup/setup';

export function addSetupCommand(program: Command): void {
  const command = program
    .command('setup')
    .description("add this server to an assistant's configuration")
    .addArgument(new Argument('<client>', 'the assistant').choices(CLIENT_NAMES))
    .option('-y, --yes', 'ask nothing')
    .addOption(new Option('--print', 'print the entry to paste, and change nothing').conflicts('yes'))
    .option('--config <file>', "the client's configuration file, if it is not in its usual place")
    .showHelpAfterError(`Usage: ankimcp setup <${CLIENT_NAMES.join(' | ')}>`)
    .action(async (client: ClientName, flags: SetupFlags) => {
      await (await import('./setup/setup')).setup(client, flags, command);
    });
}
