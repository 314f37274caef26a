import { FEATURES } from '../../src/mcp/catalogue';
import { EFFECTS } from '../../src/toolkit/definition';
import { optionsOf } from '../../src/toolkit/feature';
import { definitionOf } from '../../src/toolkit/tool';

export const writingTools = FEATURES.flatMap((feature) => optionsOf(feature).tools)
  .map(definitionOf)
  .filter(({ effect }) => EFFECTS[effect].writes);
