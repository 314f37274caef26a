import type { Toolset } from '../../src/config/variables';
import { FEATURES } from '../../src/mcp/catalogue';
import type { ToolDefinition } from '../../src/toolkit/definition';
import { optionsOf } from '../../src/toolkit/feature';
import { definitionOf } from '../../src/toolkit/tool';

export type ListedTool = ToolDefinition & { toolsets: readonly Toolset[] };

/** Every tool's declaration, in either mode. */
export function listTools(): ListedTool[] {
  return FEATURES.map(optionsOf).flatMap(({ tools, toolsets, needs }) =>
    tools.map((tool) => ({ toolsets, needs, ...definitionOf(tool) })),
  );
}
