import { omit } from 'es-toolkit';
import type { z } from 'zod';
import { InputError } from '../errors';
import { quote } from '../wording';
import { type JsonSchema, plainJsonSchema, valuesOf } from './json-schema';

const MAX_PROBLEMS = 5;
/** Gemini CLI adds this to any call. */
const ADDED_BY_HOSTS = ['wait_for_previous'];

type Checked = { value: unknown } | { issues: { message: string }[] };

/** Repairs what sloppy clients send, then validates it. */
export function checkArguments(given: unknown, schema: z.ZodType, json: JsonSchema): Checked {
  const repaired = repair(isObject(given) ? omit(given, ADDED_BY_HOSTS) : given, json);
  const problems = unknownNames(repaired, json, []);
  const parsed = schema.safeParse(repaired, { reportInput: true });
  if (parsed.success && problems.length === 0) return { value: parsed.data };

  problems.push(...(parsed.error?.issues.map(describe) ?? []));
  const shown = problems.slice(0, MAX_PROBLEMS);
  if (problems.length > shown.length) shown.push(`and ${problems.length - shown.length} more`);
  return { issues: shown.map((message) => ({ message })) };
}

/** The same, for arguments whose published schema leaves their details out. */
export function parseArguments<S extends z.ZodType>(given: unknown, schema: S): z.output<S> {
  const checked = checkArguments(given, schema, plainJsonSchema(schema, 'input'));
  if ('value' in checked) return checked.value as z.output<S>;
  throw new InputError(`Invalid arguments: ${checked.issues.map(({ message }) => message).join('; ')}`);
}

/** The schema says what was meant. A value declared as a string is never parsed again. */
function repair(given: unknown, schema: JsonSchema): unknown {
  if (schema.type === 'string')
    return typeof given === 'number' || typeof given === 'boolean' ? String(given) : given;

  const value = typeof given === 'string' ? parseOrKeep(given, schema) : given;
  if (schema.type === 'array' && (Array.isArray(value) || typeof value === 'number')) {
    return [value].flat().map((item) => repair(item, schema.items ?? {}));
  }
  if (schema.type === 'object' && isObject(value)) {
    const members = Object.entries(value).filter(([, member]) => member !== null);
    return Object.fromEntries(
      members.map(([name, member]) => [name, repair(member, memberOf(schema, name) ?? {})]),
    );
  }
  return value;
}

function parseOrKeep(text: string, schema: JsonSchema): unknown {
  if (schema.type === undefined) return text;
  try {
    const parsed: unknown = JSON.parse(schema.type === 'boolean' ? text.toLowerCase() : text);
    return typeof parsed === 'string' ? text : (parsed ?? undefined);
  } catch {
    return text;
  }
}

function unknownNames(value: unknown, schema: JsonSchema, path: PropertyKey[]): string[] {
  if (Array.isArray(value))
    return value.flatMap((item, i) => unknownNames(item, schema.items ?? {}, [...path, i]));
  if (schema.type !== 'object' || !isObject(value)) return [];

  return Object.entries(value).flatMap(([name, member]) => {
    const memberSchema = memberOf(schema, name);
    if (memberSchema) return unknownNames(member, memberSchema, [...path, name]);
    const valid = Object.keys(schema.properties ?? {}).join(', ') || 'none';
    return [`unknown argument ${quote([...path, name].join('.'))} (valid names: ${valid})`];
  });
}

function memberOf(schema: JsonSchema, name: string): JsonSchema | undefined {
  const { properties = {} } = schema;
  return Object.hasOwn(properties, name) ? properties[name] : valuesOf(schema);
}

function describe({ path, input, message }: z.core.$ZodIssue): string {
  const name = path.join('.') || 'arguments';
  return input === undefined ? `${name} is required` : `${name} is ${quote(input)}: ${message}`;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
