import { Command } from 'commander';
import { PACKAGE_NAME, VERSION } from '../config/package';
import type { Settings } from '../config/settings';
import { AnkimcpError } from '../errors';
import { flagOptions, settingsFor } from './flags';
import { complain, say } from './terminal';

type Transport = Settings['transport'];

/** Each transport and command is imported when it runs, so that start-up loads nothing else. */
export function createProgram(transport?: Transport): Command {
  const program = new Command(PACKAGE_NAME)
    .description('Lets an AI assistant tutor you with your Anki flashcards and write new ones.')
    .version(VERSION)
    .helpOption('--help', 'show this help')
    .configureHelp({ showGlobalOptions: true })
    .action(() => serve(settingsFor(program, { transport })));
  for (const option of flagOptions()) program.addOption(option);

  return program;
}

/** Runs the command line. An entry point for one transport names it here. */
export async function main(transport?: Transport): Promise<void> {
  try {
    await createProgram(transport).parseAsync();
  } catch (error) {
    if (!(error instanceof AnkimcpError)) throw error;
    complain(error.message);
    process.exitCode = 1;
  }
}

async function serve(settings: Settings): Promise<void> {
  if (settings.transport === 'stdio') return (await import('../transports/stdio/serve')).serve(settings);
  return (await import('../transports/http/serve')).serve(settings, say);
}
