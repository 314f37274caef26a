import { Command } from 'commander';
import { z } from 'zod';
import { absolutePath } from '../../config/values';
import { ConfigError } from '../../errors';
import { flagOptions, type Flags, readDirsIn } from '../flags';
import type { Entry } from './config-file';

const OTHER_TRANSPORTS = ['port', 'host', 'tunnel', 'login', 'logout', 'ngrok'] as const;

export function requireStdioFlags(flags: Flags): void {
  const stray = OTHER_TRANSPORTS.find((name) => flags[name] !== undefined);
  if (stray)
    throw new ConfigError(`setup connects a client over stdio, where --${stray} has no use. Leave it out.`);
}

/** The flags of an earlier entry, so that running setup again cannot drop --read-only. */
export function flagsIn(entry: Entry | undefined): Flags {
  const parser = new Command();
  for (const option of flagOptions()) parser.addOption(option);
  parser.parseOptions(z.array(z.string()).safeParse(entry?.args ?? entry?.command).data ?? []);
  return parser.opts<Flags>();
}

export function argumentsFor(flags: Flags): string[] {
  const { toolsets, ankiConnect, collection, readOnly, jsonErrors, debug } = flags;
  const args = ['--stdio'];
  if (toolsets) args.push('--toolsets', toolsets);
  if (ankiConnect) args.push('--anki-connect', ankiConnect);
  if (collection) args.push('--collection');
  // The client will not start the server in this folder.
  if (typeof collection === 'string' && !/^(true|1|\$\{.*)$/i.test(collection))
    args.push(absolutePath(collection));
  if (readOnly) args.push('--read-only');
  if (readDirsIn(flags).length > 0) args.push('--read-dirs', ...readDirsIn(flags));
  if (jsonErrors) args.push('--json-errors');
  if (debug) args.push('--debug');
  return args;
}
