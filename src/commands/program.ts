import { Command } from 'commander';
import { PACKAGE_NAME, VERSION } from '../config/package';
import type { Settings } from '../config/settings';
import { AnkimcpError } from '../errors';
import { addAllowCommand } from './allow-command';
import { addDoctorCommand } from './doctor-command';
import { addDueCommand } from './due-command';
import { flagOptions, type Flags, settingsFor } from './flags';
import { addImportCommand } from './import-command';
import { addRelayCommands } from './relay-commands';
import { addSetupCommand } from './setup-command';
import { complain, say } from './terminal';

type Transport = Settings['transport'];

/** Each transport and command is imported when it runs, so that start-up loads nothing else. */
export function createProgram(transport?: Transport): Command {
  const program = new Command(PACKAGE_NAME)
    .description('Lets an AI assistant tutor you with your Anki flashcards and write new ones.')
    .version(VERSION)
    .helpOption('--help', 'show this help')
    .configureHelp({ showGlobalOptions: true })
    .action(() => run(program.opts(), settingsFor(program, { transport })));
  for (const option of flagOptions()) program.addOption(option);
  addSetupCommand(program);
  addAllowCommand(program);
  addDoctorCommand(program);
  addDueCommand(program);
  addImportCommand(program);
  addRelayCommands(program);

  return program;
}

/** Runs the command line. An entry point for one transport names it here. */
export async function main(transport?: Transport): Promise<void> {
  try {
    // Left to itself, commander misreads the arguments inside an Electron host such as Claude Desktop.
    await createProgram(transport).parseAsync(process.argv);
  } catch (error) {
    if (!(error instanceof AnkimcpError)) throw error;
    complain(error.message);
    process.exitCode = 1;
  }
}

async function run(flags: Flags, settings: Settings): Promise<void> {
  if (flags.logout) return (await import('./login')).logout(settings);
  if (flags.login !== undefined) {
    await (await import('./login')).login(settings);
    if (flags.tunnel === undefined) return;
  }
  if (settings.transport === 'tunnel') return (await import('./tunnel')).tunnel(settings);
  if (settings.transport === 'stdio') return (await import('../transports/stdio/serve')).serve(settings);
  return (await import('../transports/http/serve')).serve(settings, say);
}
