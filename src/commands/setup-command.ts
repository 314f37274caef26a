import { Argument, type Command, Option } from 'commander';
import { CLIENT_NAMES, type ClientName } from './setup/client-names';
import type { SetupFlags } from './setup/setup';

const CHOICES = [...CLIENT_NAMES, 'anki'];

export function addSetupCommand(program: Command): void {
  const command = program
    .command('setup')
    .description("add this server to an assistant's configuration, or its add-on to Anki")
    .addArgument(new Argument('<client>', 'the assistant, or anki').choices(CHOICES))
    .option('-y, --yes', 'ask nothing')
    .addOption(new Option('--print', 'print the entry to paste, and change nothing').conflicts('yes'))
    .option('--config <file>', "the client's configuration file, if it is not in its usual place")
    .showHelpAfterError(`Usage: ankimcp setup <${CHOICES.join(' | ')}>`)
    .action(async (client: ClientName | 'anki', flags: SetupFlags) => {
      await (await import('./setup/setup')).setup(client, flags, command);
    });
}
