import { isPlainObject } from 'es-toolkit';
import type { StandardSchemaWithJSON } from '@modelcontextprotocol/server';
import { Inject, Injectable, type Type } from '@nestjs/common';
import { Ctx, Payload } from '@nestjs/microservices';
import { type McpContext, McpController, Tool as McpTool } from '@rekog/mcp-nest';
import { once } from 'es-toolkit';
import type { z } from 'zod';
import type { Source } from '../collection';
import { checkArguments } from './arguments';
import { annotationsOf, type ToolDefinition, type ToolHandler } from './definition';
import { type JsonSchema, plainJsonSchema } from './json-schema';
import { pageUri } from './pages';
import { source } from './source';
import { ToolRunner } from './tool-runner';

const DEFINITION = Symbol('tool definition');

/** Makes a class with a `run` or `plan` method into a tool. */
export function Tool<T extends ToolDefinition>(definition: T): (target: Type<ToolHandler<T>>) => void {
  return (target) => {
    Injectable()(target);
    Reflect.defineMetadata(DEFINITION, definition, target);
  };
}

export function definitionOf(tool: Type<ToolHandler>): ToolDefinition {
  return Reflect.getMetadata(DEFINITION, tool) as ToolDefinition;
}

/** A tool as one server lists it. */
export interface ListedTool {
  type: Type<ToolHandler>;
  definition: ToolDefinition;
  /** The collections that `--toolsets` turns on for it. */
  sources: Source[];
}

/** What mcp-nest calls. It hands the call to `ToolRunner`, which finds the tool of the right collection. */
export function controllerOf(tool: ListedTool): Type {
  const { definition, sources } = tool;
  const hasChoice = sources.length > 1 && !definition.needs && !definition.isSourceless;

  @McpController()
  class ToolController {
    constructor(@Inject(ToolRunner) private readonly runner: ToolRunner) {}

    @McpTool({
      name: definition.name,
      title: definition.title,
      description: definition.description,
      parameters: publishedInput(definition, hasChoice),
      outputSchema: published(definition.output, 'output'),
      annotations: annotationsOf(definition),
      _meta: definition.page ? { ui: { resourceUri: pageUri(definition.page) } } : definition.meta,
    })
    handle(@Payload() input: object, @Ctx() context: McpContext): ReturnType<ToolRunner['run']> {
      return this.runner.run(tool, input, context);
    }
  }
  return ToolController;
}

/** `source` is published only where there is a choice, and taken wherever it is given. */
function publishedInput({ input, isSourceless }: ToolDefinition, hasChoice: boolean): StandardSchemaWithJSON {
  const plain = published(input, 'input');
  if (isSourceless) return plain;
  const withSource = once(() => published((input as z.ZodObject).extend({ source }), 'input')['~standard']);
  const shown = hasChoice ? withSource() : plain['~standard'];
  const validate: typeof shown.validate = (value) =>
    (isPlainObject(value) && 'source' in value ? withSource() : shown).validate(value);
  return { '~standard': { ...shown, validate } };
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
