import { TOOLSETS } from '../../src/config/variables';
import { EFFECTS } from '../../src/toolkit/definition';
import { type JsonSchema, plainJsonSchema, valuesOf } from '../../src/toolkit/json-schema';
import type { DeclaredTool } from '../../src/mcp/catalogue';
import { code, GENERATED, literal, table } from './markdown';

const INTRODUCTION = `Each tool has one effect. Read-only mode allows ${Object.entries(EFFECTS)
  .flatMap(([name, effect]) => (effect.inReadOnlyMode ? [code(name)] : []))
  .join(', ')}; the other tools stay listed and refuse.

A result is JSON, both as text and as \`structuredContent\`. A key marked \`?\` appears only when it applies. A failure has \`isError\` and one line of text. [A long list is cut](assistants.md#the-size-of-a-result), and its \`message\` then gives the \`offset\` for the rest.

Arguments that arrive as strings or as null are repaired by the schema. A misspelt argument is refused.

A tool works on Anki and on [the built-in store](store.md) alike, unless it says otherwise. While both are turned on, it also takes \`source\`: \`anki\` or \`store\`.`;

const WHO_HAS: Record<string, string> = { windows: 'desktop Anki', 'plain cards': 'the built-in store' };

export function toolsPage(tools: DeclaredTool[]): string {
  const groups = new Map<string, DeclaredTool[]>([
    ['Always listed', []],
    ...TOOLSETS.map((name): [string, DeclaredTool[]] => [name, []]),
  ]);
  for (const tool of tools)
    groups
      .get(tool.toolsets.length === TOOLSETS.length ? 'Always listed' : (tool.toolsets[0] ?? ''))
      ?.push(tool);
  const filled = [...groups].filter(([, members]) => members.length > 0);

  const index = filled.map(([group, members]) => [
    group,
    members.map(({ name }) => `[${name}](#${name.toLowerCase()})`).join(', '),
  ]);
  const sections = filled.flatMap(([group, members]) => [`## ${group}`, ...members.map(section)]);
  return ['# Tool reference', GENERATED, INTRODUCTION, table(['Toolset', 'Tools'], index), ...sections].join(
    '\n\n',
  );
}

function section(tool: DeclaredTool): string {
  const rows = argumentRows(plainJsonSchema(tool.input, 'input'), '');
  return [
    `### ${tool.name}`,
    literal(tool.description),
    `Effect: ${code(tool.effect)}.${tool.needs ? ` Only with ${WHO_HAS[tool.needs] ?? 'Anki'}.` : ''}`,
    ...(rows.length > 0 ? [table(['Argument', 'Type', 'Notes'], rows)] : []),
    `Result: ${code(outline(plainJsonSchema(tool.output, 'output')))}`,
  ].join('\n\n');
}

function argumentRows({ properties = {}, required = [] }: JsonSchema, prefix: string): string[][] {
  return Object.entries(properties).flatMap(([name, schema]) => {
    const notes = [
      required.includes(name) && 'required',
      schema.default !== undefined && `default ${code(JSON.stringify(schema.default))}`,
      schema.maximum !== undefined && `at most ${Number(schema.maximum)}`,
      schema.maxItems !== undefined && `at most ${Number(schema.maxItems)} items`,
      schema.description && literal(schema.description),
    ];
    const members = schema.items
      ? argumentRows(schema.items, `${prefix}${name}[].`)
      : argumentRows(schema, `${prefix}${name}.`);
    return [[code(prefix + name), typeOf(schema), notes.filter(Boolean).join('; ')], ...members];
  });
}

function typeOf(schema: JsonSchema): string {
  if (schema.enum) return schema.enum.map((value) => code(String(value))).join(', ');
  if (schema.items) return `list of ${typeOf(schema.items)}`;
  const values = valuesOf(schema);
  return values
    ? `map of ${values.properties ? code(outline(values)) : typeOf(values)}`
    : (schema.type ?? 'any');
}

/** The keys of a result, such as `{total, cards: [{cardId}]}`. Empty for a plain value. */
function outline(schema: JsonSchema): string {
  const [notNull] = (schema.anyOf ?? []) as JsonSchema[];
  if (notNull) return outline(notNull);
  if (schema.items) return `[${outline(schema.items)}]`;
  const keys = Object.entries(schema.properties ?? {}).map(([name, member]) =>
    [name + (schema.required?.includes(name) ? '' : '?'), outline(member)].filter(Boolean).join(': '),
  );
  return schema.type === 'object' ? `{${keys.join(', ')}}` : '';
}
