import type { Command } from 'commander';
import { createProgram } from '../../src/commands/program';
import { type Variable, VARIABLES } from '../../src/config/variables';
import { code, GENERATED, literal, table } from './markdown';

const RULES = `Flags beat variables, which beat defaults, in every mode. An empty value or an unexpanded \`\${...}\` counts as unset. No \`.env\` file is read. A wrong value stops the server with one line that names it.`;

export function configurationPage(): string {
  const program = createProgram();
  const variables = Object.values<Variable>(VARIABLES)
    .filter(({ names }) => names.length > 0)
    .map(({ names, fallback, about }) => [names.map(code).join(', '), fallback ? code(fallback) : '', about]);
  const flags = program.options.map(({ flags, description }) => [code(flags), literal(description)]);
  return [
    '# Configuration',
    GENERATED,
    RULES,
    '## Flags',
    table(['Flag', 'Meaning'], flags),
    '## Variables',
    table(['Variable', 'Default', 'Meaning'], variables),
    '## Commands',
    table(
      ['Command', 'Meaning', 'Its own flags'],
      program.commands.flatMap((command) => commandRows(command, 'ankimcp')),
    ),
  ].join('\n\n');
}

function commandRows(command: Command, parent: string): string[][] {
  const name = `${parent} ${command.name()}`;
  const usage = [name, ...command.registeredArguments.map((argument) => `<${argument.name()}>`)].join(' ');
  const row = [
    code(usage),
    literal(command.description()),
    command.options.map(({ flags }) => code(flags)).join(', '),
  ];
  return [row, ...command.commands.flatMap((child) => commandRows(child, name))];
}
