import type { Command } from 'commander';
import { settingsFor } from './flags';

export function addDueCommand(program: Command): void {
  const command = program
    .command('due')
    .description('print how many cards there are to study today, or nothing')
    .option(
      '--hook',
      "for a plugin's hook: print it as the assistant takes it, and only with ANKIMCP_DUE_HOOK",
    )
    .action(async ({ hook }: { hook?: true }) => {
      const settings = settingsFor(command);
      if (!hook || settings.dueHook) await (await import('./due')).printDue(settings, hook ?? false);
    });
}
