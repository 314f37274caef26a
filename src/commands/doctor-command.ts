import type { Command } from 'commander';

export function addDoctorCommand(program: Command): void {
  const command = program
    .command('doctor')
    .description('check Node, Anki, the database and the login, and say how to fix what is wrong')
    .option('--json', 'print the checks as JSON')
    .action(async ({ json }: { json?: true }) => {
      await (await import('./doctor/doctor')).doctor(command, json ?? false);
    });
}
