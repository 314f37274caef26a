import { type Command, Option } from 'commander';
import { Settings } from '../config/settings';
import { settingsFor } from './flags';
import type { ImportFlags } from './import';

export function addImportCommand(program: Command): void {
  const command = program
    .command('import <file>')
    .description('add the notes of a CSV, TSV, xlsx, Markdown or apkg file to Anki or the built-in store')
    .addOption(
      new Option(
        '--source <place>',
        'where to add them (default: anki, or store with --toolsets store)',
      ).choices(['anki', 'store']),
    )
    .option('--deck <name>', "the deck to add to (default: the one that the file names, or the file's name)")
    .option('--model <name>', 'the note type (default: Basic, or Cloze for text with gaps)')
    .option('--tags <tags>', 'tags for every note, separated by commas', (list) => list.split(','))
    .option('--encoding <name>', 'the encoding of a text file, such as windows-1250')
    .option('--dry-run', 'say what would be added, and write nothing')
    .option('--json', 'print the result as JSON')
    .action(async (file: string, flags: ImportFlags) => {
      // Whoever types the command may read their own files, whatever transport is configured.
      const settings = new Settings({ ...settingsFor(command), transport: 'stdio' });
      await (await import('./import')).importFile(file, flags, settings);
    });
}
