import 'reflect-metadata';
import type { z } from 'zod';
import { Journal } from '../../src/features/history/journal';
import { FEATURES } from '../../src/mcp/catalogue';
import { EFFECTS } from '../../src/toolkit/definition';
import { optionsOf } from '../../src/toolkit/feature';
import { definitionOf } from '../../src/toolkit/tool';

const tools = FEATURES.flatMap((feature) => optionsOf(feature).tools);
const writing = tools.filter((tool) => EFFECTS[definitionOf(tool).effect].writes);

/** Whether the class is given the journal, or a service that is. */
const reachesJournal = (type: object): boolean =>
  type === Journal || (Reflect.getMetadata('design:paramtypes', type) ?? []).some(reachesJournal);

it.each(writing.map((tool) => [definitionOf(tool).name, tool] as const))(
  '%s either records its changes or says why not',
  (_name, tool) => {
    const { output, unrecorded } = definitionOf(tool);
    const records = 'changeId' in (output as z.ZodObject).shape && reachesJournal(tool);
    expect(records).toBe(!unrecorded);
  },
);

it.each(['addModelField', 'removeModelField', 'repositionModelField'])(
  '%s warns of the one-way sync',
  (name) => {
    expect(tools.map(definitionOf).find((tool) => tool.name === name)?.description).toContain('one-way sync');
  },
);
