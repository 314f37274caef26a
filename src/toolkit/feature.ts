import { Module, type Type } from '@nestjs/common';
import type { Capability } from '../collection';
import type { Toolset } from '../config/variables';
import { type Kind, Kinds } from '../journal';
import type { ToolHandler } from './definition';

export interface FeatureOptions {
  /** The `--toolsets` values that list its tools. */
  toolsets: readonly Toolset[];
  tools: Type<ToolHandler>[];
  /** Exported, for its tools and for other features. */
  services?: Type[];
  imports?: Type[];
  /** The sorts of thing that its writes touch, for the journal. */
  kinds?: Kind[];
  /** What all its tools need of a collection. */
  needs?: Capability;
}

const OPTIONS = Symbol('feature options');

/** A Nest module whose tools `McpModule` may list. Importing it brings its services and none of its tools. */
export function Feature(options: FeatureOptions): (target: Type) => void {
  return (target) => {
    const { imports, services = [], kinds = [] } = options;
    const registration = {
      provide: 'kinds',
      inject: [Kinds],
      useFactory: (all: Kinds) => all.register(kinds),
    };
    Module({
      imports,
      providers: [...services, ...(kinds.length > 0 ? [registration] : [])],
      exports: services,
    })(target);
    Reflect.defineMetadata(OPTIONS, options, target);
  };
}

export function optionsOf(feature: Type): FeatureOptions {
  return Reflect.getMetadata(OPTIONS, feature) as FeatureOptions;
}
