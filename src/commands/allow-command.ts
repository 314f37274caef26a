import type { Command } from 'commander';
import { settingsFor } from './flags';

export function addAllowCommand(program: Command): void {
  const command = program
    .command('allow [folders...]')
    .description('let assistants read the documents and lists in these folders; with none, list the folders')
    .option('--remove', 'take these folders back')
    .action(async (folders: string[], flags: { remove?: true }) => {
      await (await import('./allow')).allow(folders, flags, settingsFor(command));
    });
}
