import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { Inject, type Type } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { type McpContext, McpController, Tool as McpTool } from '@rekog/mcp-nest';
import type { z } from 'zod';
import { checkArguments } from './arguments';
import { annotationsOf, type Input, type ToolDefinition, type ToolHandler } from './definition';
import { type JsonSchema, plainJsonSchema } from './json-schema';
import { pageUri } from './pages';
import { ToolRunner } from './tool-runner';

const DEFINITION = Symbol('tool definition');

/** Makes a class with a `run` or `plan` method into an MCP tool whose calls pass through `ToolRunner`. */
export function Tool<T extends ToolDefinition>(definition: T): (target: Type<ToolHandler<T>>) => void {
  function handle(
    this: ToolHandler<T> & { runner: ToolRunner },
    input: Input<T>,
    context: McpContext,
  ): ReturnType<ToolRunner['run']> {
    return this.runner.run(definition, this, input, context);
  }

  return (target) => {
    const prototype = target.prototype as object;
    const method = { value: handle };
    Object.defineProperty(prototype, 'handle', method);
    Inject(ToolRunner)(prototype, 'runner');
    Payload()(prototype, 'handle', 0);
    Ctx()(prototype, 'handle', 1);
    McpTool({
      name: definition.name,
      title: definition.title,
      description: definition.description,
      parameters: published(definition.input, 'input'),
      outputSchema: published(definition.output, 'output'),
      annotations: annotationsOf(definition),
      _meta: definition.page ? { ui: { resourceUri: pageUri(definition.page) } } : definition.meta,
    })(prototype, 'handle', method);
    McpController()(target);
    Reflect.defineMetadata(DEFINITION, definition, target);
  };
}

export function definitionOf(tool: Type<ToolHandler>): ToolDefinition {
  return Reflect.getMetadata(DEFINITION, tool) as ToolDefinition;
}

/** Hands mcp-nest our plain JSON Schema, made once, and our repairing validator. */
function published(schema: z.ZodType, io: 'input' | 'output'): StandardSchemaWithJSON {
  let cached: JsonSchema | undefined;
  const json = (): JsonSchema => (cached ??= plainJsonSchema(schema, io));
  return {
    '~standard': {
      version: 1,
      vendor: 'ankimcp',
      validate: (value) => checkArguments(value, schema, json()),
      jsonSchema: { input: json, output: json },
    },
  };
}
