import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { addonFile } from '../../collection/anki';
import { wantsAddon } from '../../collection/anki/links/desktop-link';
import { PACKAGE_NAME } from '../../config/package';
import { isSet, type Settings } from '../../config/settings';
import { ankiFolders, thisComputer } from '../../config/user-folders';
import { absolutePath } from '../../config/values';
import { type Variable, VARIABLES } from '../../config/variables';
import { ConfigError } from '../../errors';
import { count } from '../../wording';
import { offerDownloads } from '../allow';
import { type Flags, settingsFor } from '../flags';
import { complain, say } from '../terminal';
import { offerAddon, setupAddon } from './addon';
import type { ClientName } from './client-names';
import { type Client, CLIENTS, likeliestFile } from './clients';
import { ConfigFile, type Entry, syntaxOf } from './config-file';
import { copyFolder, keepCopy, lastingNode, lastingScript, runsFromNpx } from './installation';
import { Questions } from './questions';
import { argumentsFor, flagsIn, requireStdioFlags } from './server-flags';
import { copySkills, skillsToCopy } from './skills';

export interface SetupFlags {
  yes?: true;
  print?: true;
  config?: string;
}

interface Job {
  client: Client;
  path: string;
  flags: Flags;
  settings: Settings;
  /** Where the skills go. With --config, only that file is touched. */
  skills?: string;
}

const PLACES_FOR_CARDS = {
  anki: 'In Anki, which I will install',
  store: 'In the built-in store, which needs no other program',
  all: 'In both',
};

export async function setup(name: ClientName | 'anki', options: SetupFlags, command: Command): Promise<void> {
  const questions = options.yes ? undefined : new Questions();
  try {
    if (name !== 'anki') return await setupClient(name, options, command, questions);
    if (options.config)
      throw new ConfigError("setup anki takes no --config. Name Anki's folder in ANKI_BASE.");
    if (options.print) return say(addonFile(settingsFor(command)));
    await setupAddon(settingsFor(command), questions);
  } finally {
    questions?.close();
  }
}

async function setupClient(
  name: ClientName,
  options: SetupFlags,
  command: Command,
  questions?: Questions,
): Promise<void> {
  const flags = command.optsWithGlobals<Flags>();
  requireStdioFlags(flags);
  const settings = settingsFor(command);
  const client = CLIENTS[name];
  const files = options.config ? [absolutePath(options.config)] : client.files(thisComputer());
  const job = {
    client,
    path: likeliestFile(files),
    flags,
    settings,
    skills: options.config ? undefined : client.skills?.(thisComputer()),
  };

  for (const other of files.filter((file) => file !== job.path && existsSync(file))) {
    complain(`There is also ${other}. If ${client.title} reads that one, name it with --config.`);
  }
  if (options.print) return print(job);

  const saved = await install(job, questions);
  const usesDesktop = saved && saved.toolsets !== 'store' && !saved.collection && !saved.ankiConnect;
  if (usesDesktop && wantsAddon(settings)) await offerAddon(settings, questions);
  if (saved) await offerDownloads(settings, questions);
}

/** Only the entry goes to stdout, so that it can be piped. */
async function print(job: Job): Promise<void> {
  const entry = entryFor(job, { ...job.flags, toolsets: await toolsetsFor(job.flags) });
  complain(`Merge this into ${job.path}:`);
  say(snippet(job, entry));
  if (runsFromNpx()) {
    complain(
      `npx keeps no lasting copy, and only setup without --print makes the one in ${copyFolder(job.settings)}. ` +
        'Run that, or install ankimcp with npm and print again.',
    );
  }
}

/** Gives the flags of the entry, unless the user said no. */
async function install(job: Job, questions: Questions | undefined): Promise<Flags | undefined> {
  const { client, path, settings } = job;
  const config = await ConfigFile.read(path, client.section);
  if ((config.entry?.url ?? config.entry?.httpUrl) !== undefined) {
    throw new ConfigError(
      `${path} already connects to ${PACKAGE_NAME} by URL, so it was left alone. Remove or rename that entry first.`,
    );
  }
  const flags = { ...flagsIn(config.entry), ...job.flags };
  if (!config.entry) flags.toolsets = await toolsetsFor(flags, questions);
  const entry = entryFor(job, flags);

  const skills = job.skills ? await skillsToCopy(job.skills) : [];
  const isSaved = config.has(entry) && !runsFromNpx();

  if (isSaved && skills.length === 0) {
    say(`${client.title} is already set up, in ${path}.`);
    return flags;
  }
  if (!isSaved) describeChange(job, config, entry);
  if (skills.length > 0)
    say(
      `It puts ${count(skills.length, 'skill')} in ${job.skills}, which tell the assistant how to tutor and write cards.`,
    );
  if (questions && !(await questions.confirm('Go ahead?'))) {
    say('Nothing was changed.');
    return undefined;
  }

  if (runsFromNpx()) await keepCopy(settings);
  // Read afresh: a running client may have written to it while the question waited.
  const backup = isSaved ? undefined : await (await ConfigFile.read(path, client.section)).save(entry);
  await copySkills(skills);
  say(backup ? `Saved. The earlier file is kept as ${backup}` : 'Saved.');
  for (const remark of remarks(client, config)) say(remark);
  say(client.restart);
  return flags;
}

async function toolsetsFor(flags: Flags, questions?: Questions): Promise<string | undefined> {
  if (flags.toolsets) return flags.toolsets;
  const hasAnki = ankiFolders(thisComputer()).some((folder) => existsSync(folder));
  if (hasAnki || flags.collection || flags.ankiConnect) return 'anki';
  return questions?.choose(
    'Anki was not found on this computer. Where will your cards be?',
    PLACES_FOR_CARDS,
  );
}

function entryFor({ client, settings }: Job, given: Flags): Entry {
  const isMany = ['all', 'anki'].includes(given.toolsets ?? 'all');
  const flags = { ...given, toolsets: (isMany && client.fewerToolsets) || given.toolsets };
  const [command, args] = [lastingNode(), [lastingScript(settings), ...argumentsFor(flags)]];
  return {
    ...client.extras,
    ...(client.hasCommandList ? { command: [command, ...args] } : { command, args }),
  };
}

function snippet({ client, path }: Pick<Job, 'client' | 'path'>, entry: Entry): string {
  return syntaxOf(path).set('', [client.section, PACKAGE_NAME], entry).trim();
}

/** Shows no other part of the file, which may hold keys. */
function describeChange({ client, path, settings }: Job, config: ConfigFile, entry: Entry): void {
  say(`${config.entry ? 'This updates' : 'This adds to'} ${path}:\n\n${snippet({ client, path }, entry)}\n`);
  if (config.entry) {
    const { command, args } = config.entry;
    say(`It replaces ${JSON.stringify({ command, args })}. The entry's other settings stay.`);
  }
  if (runsFromNpx()) say(`npx keeps no lasting copy, so ankimcp will be copied to ${copyFolder(settings)}.`);
  if (client.first) say(client.first);
}

function remarks(client: Client, config: ConfigFile): string[] {
  const rivals = Object.entries(config.servers)
    .filter(([name, entry]) => name !== PACKAGE_NAME && /anki-mcp-server|srs-mcp/.test(JSON.stringify(entry)))
    .map(([name]) => `The server "${name}" has tools of the same names. Remove it or turn it off.`);
  const variables = client.hasCommandList ? 'environment' : 'env';
  const unseen = Object.values<Variable>(VARIABLES)
    .flatMap(({ names }) => names)
    .filter((name) => /^(ANKI|SRS_|MEDIA_|READ_ONLY|TOOLSETS)/.test(name) && isSet(process.env[name]))
    .filter((name) => !Object.hasOwn(config.entry?.[variables] ?? {}, name))
    .map(
      (name) =>
        `${name} is set in this terminal, but ${client.title} may not see it. Add it to the entry's "${variables}".`,
    );
  return [...rivals, ...unseen];
}
