import { z } from 'zod';

export interface JsonSchema {
  type?: string;
  description?: string;
  default?: unknown;
  enum?: unknown[];
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema;
  items?: JsonSchema;
  [keyword: string]: unknown;
}

/** A schema that every host accepts, without the keywords that only cost tokens. zod still enforces those. */
export function plainJsonSchema(schema: z.ZodType, io: 'input' | 'output'): JsonSchema {
  const json = z.toJSONSchema(schema, { io, override: ({ jsonSchema }) => simplify(jsonSchema, io) });
  delete json.$schema;
  return json as JsonSchema;
}

function simplify(node: Record<string, unknown>, io: 'input' | 'output'): void {
  for (const keyword of ['propertyNames', 'exclusiveMinimum', 'minLength', 'minItems']) delete node[keyword];
  if (node.minimum === Number.MIN_SAFE_INTEGER) delete node.minimum;
  if (node.maximum === Number.MAX_SAFE_INTEGER) delete node.maximum;
  if (node.additionalProperties === false) delete node.additionalProperties;
  if (io === 'output' || node.default === false) delete node.default;
  if ('const' in node) {
    node.enum = [node.const];
    delete node.const;
  }
}
