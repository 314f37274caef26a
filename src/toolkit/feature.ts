import { Module, type Type } from '@nestjs/common';
import type { Toolset } from '../config/variables';
import type { ToolHandler } from './tool';

export interface FeatureOptions {
  /** The `--toolsets` values that list its tools. */
  toolsets: readonly Toolset[];
  tools: Type<ToolHandler>[];
  /** Exported, for its tools and for other features. */
  services?: Type[];
  imports?: Type[];
}

const OPTIONS = Symbol('feature options');

/** A Nest module whose tools `McpModule` may list. Importing it brings its services and none of its tools. */
export function Feature(options: FeatureOptions): (target: Type) => void {
  return (target) => {
    Module({ imports: options.imports, providers: options.services, exports: options.services })(target);
    Reflect.defineMetadata(OPTIONS, options, target);
  };
}

export function optionsOf(feature: Type): FeatureOptions {
  return Reflect.getMetadata(OPTIONS, feature) as FeatureOptions;
}
