import { z } from 'zod';
import { AnkiClient } from '../../anki';
import { UnavailableError } from '../../errors';
import { defineTool, type Input, nonBlank, type Output, quote, success, Tool } from '../../toolkit';
import { DecksService } from '../decks';

const tool = defineTool({
  name: 'guiDeckOverview',
  title: "Show a deck's overview in Anki",
  description: "Show a deck's overview in Anki's window.",
  effect: 'screen',
  input: { name: nonBlank },
  output: { success, deckName: z.string() },
});

@Tool(tool)
export class GuiDeckOverviewTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const { name } = await this.decks.get(input.name);
    const shown = await this.anki.call('guiDeckOverview', { name });
    if (!shown)
      throw new UnavailableError(`Anki did not show ${quote(name)}. Close any dialog in Anki and try again.`);
    return { deckName: name };
  }
}
