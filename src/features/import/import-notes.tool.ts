import type { Type } from '@nestjs/common';
import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { Settings } from '../../config/settings';
import type { Place } from '../../journal';
import { chooseSource, defineWrite, type Input, type Pace, type PlanOf, source, Tool } from '../../toolkit';
import { CardStore } from '../store';
import { Importer } from './importer.service';
import { reportShape } from './report';

export const IMPORT_TOOLSETS = ['transfer', 'anki', 'store'] as const;
export const PLACES = { anki: AnkiClient, store: CardStore };

const tool = defineWrite({
  name: 'import_notes',
  title: 'Import notes',
  description:
    'Import a CSV, TSV, xlsx, Markdown (Q:/A:, C: with [gaps], headings, Obsidian, Logseq), apkg or colpkg file, by path or as text. Creates the deck, skips identical notes, never overwrites; safe to repeat. Check first_notes in a dry run.',
  effect: 'add',
  idempotent: true,
  // Markdown may name pictures on the web.
  openWorld: true,
  input: {
    path: z.string().optional(),
    text: z.string().optional(),
    deck_name: z.string().optional(),
    model_name: z.string().optional(),
    tags: z.array(z.string()).max(100).optional(),
    columns: z
      .record(z.string(), z.string())
      .optional()
      .describe('Field (or tags, deck) to header name or number from 1'),
    header: z.boolean().optional(),
    separator: z.string().optional(),
    sheet: z.string().optional().describe('A name, or "all" for subdecks'),
    encoding: z.string().optional().describe('Default utf-8'),
    source,
  },
  output: reportShape,
});

@Tool(tool)
export class ImportNotesTool {
  constructor(
    private readonly importer: Importer,
    private readonly settings: Settings,
  ) {}

  places({ source }: Input<typeof tool>): Promise<Type<Place>[]> {
    return Promise.resolve([PLACES[chooseSource(source, IMPORT_TOOLSETS, this.settings)]]);
  }

  plan({ deck_name, model_name, ...input }: Input<typeof tool>, pace: Pace): Promise<PlanOf<typeof tool>> {
    const source = chooseSource(input.source, IMPORT_TOOLSETS, this.settings);
    return this.importer.plan({ ...input, source, deckName: deck_name, modelName: model_name }, pace);
  }
}
