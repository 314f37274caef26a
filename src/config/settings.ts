import ipaddr from 'ipaddr.js';
import type { z } from 'zod';
import { ConfigError } from '../errors';
import { VARIABLES, type Variable } from './variables';

type Variables = typeof VARIABLES;
type Values = {
  readonly [K in keyof Variables]:
    z.output<Variables[K]['schema']> | (Variables[K] extends { fallback: string } ? never : undefined);
};

export type Environment = Record<string, string | undefined>;

/** Settings given on the command line, still as text. */
export type Overrides = { [K in keyof Variables]?: string };

// Gives the class below one typed property for each entry of the table.
const WithValues = class {
  constructor(values: Values) {
    Object.assign(this, values);
  }
} as new (values: Values) => Values;

export class Settings extends WithValues {
  get usesAnki(): boolean {
    // Undo serves whichever place the other toolsets write to.
    const others = this.toolsets.filter((toolset) => toolset !== 'history');
    return others.length === 0 || others.some((toolset) => toolset !== 'store');
  }

  get usesStore(): boolean {
    return this.toolsets.some((toolset) => ['all', 'store', 'transfer'].includes(toolset));
  }

  get sources(): ('anki' | 'store')[] {
    return (['anki', 'store'] as const).filter((source) =>
      source === 'anki' ? this.usesAnki : this.usesStore,
    );
  }

  /** Whether calls may come from another computer, whose user must not read this one's files. */
  get servesRemoteCallers(): boolean {
    if (this.transport === 'stdio') return false;
    // A public name in ALLOWED_HOSTS means that a proxy stands in front of the loopback address.
    return this.transport === 'tunnel' || this.ngrok || ![this.host, ...this.allowedHosts].every(isLoopback);
  }
}

/** Flags beat variables, which beat defaults. */
export function loadSettings(environment: Environment, overrides: Overrides = {}): Settings {
  const values = Object.entries<Variable>(VARIABLES).map(([key, variable]) => {
    const candidates = [
      overrides[key as keyof Variables],
      ...variable.names.map((name) => environment[name]),
    ];
    return [key, parse(variable, candidates.find(isSet) ?? variable.fallback)];
  });
  return new Settings(Object.fromEntries(values) as Values);
}

export function isLoopback(host: string): boolean {
  const bare = host.toLowerCase().replace(/^\[(.*)\]$/, '$1');
  return bare === 'localhost' || (ipaddr.isValid(bare) && ipaddr.process(bare).range() === 'loopback');
}

/** A bundle's host passes a setting that was left empty as its own `${...}` placeholder. */
export function isSet(value: string | undefined): value is string {
  return value !== undefined && value.trim() !== '' && !/^\$\{.*\}$/.test(value.trim());
}

function parse(variable: Variable, text: string | undefined): unknown {
  if (text === undefined) return undefined;
  const parsed = variable.schema.safeParse(variable.secret ? text : text.trim());
  if (parsed.success) return parsed.data;
  const given = variable.secret ? '' : `, not "${text}"`;
  throw new ConfigError(`${variable.names.join(' or ')} must be ${parsed.error.issues[0]?.message}${given}.`);
}
