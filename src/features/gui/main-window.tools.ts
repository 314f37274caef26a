import { z } from 'zod';
import { AnkiCollection } from '../../collection/anki';
import { UnavailableError } from '../../errors';
import { defineTool, type Input, nonBlank, type Output, prose, quote, success, Tool } from '../../toolkit';
import { DecksService } from '../decks';

const guiDeckBrowser = defineTool({
  name: 'guiDeckBrowser',
  title: "Show Anki's deck list",
  description: "Show the deck list in Anki's window.",
  effect: 'screen',
  input: {},
  output: { success },
});

@Tool(guiDeckBrowser)
export class GuiDeckBrowserTool {
  constructor(private readonly anki: AnkiCollection) {}

  async run(): Promise<Output<typeof guiDeckBrowser>> {
    await this.anki.call('guiDeckBrowser');
    return {};
  }
}

const guiDeckOverview = defineTool({
  name: 'guiDeckOverview',
  title: "Show a deck's overview in Anki",
  description: "Show a deck's overview in Anki's window.",
  effect: 'screen',
  input: { name: nonBlank },
  output: { success, deckName: z.string() },
});

@Tool(guiDeckOverview)
export class GuiDeckOverviewTool {
  constructor(
    private readonly anki: AnkiCollection,
    private readonly decks: DecksService,
  ) {}

  async run(input: Input<typeof guiDeckOverview>): Promise<Output<typeof guiDeckOverview>> {
    const { name } = await this.decks.get(input.name);
    const shown = await this.anki.call('guiDeckOverview', { name });
    if (!shown)
      throw new UnavailableError(`Anki did not show ${quote(name)}. Close any dialog in Anki and try again.`);
    return { deckName: name };
  }
}

const guiUndo = defineTool({
  name: 'guiUndo',
  title: "Undo Anki's last step",
  description:
    "Press Anki's own Undo, which reverts its latest step, whoever made it. Use it for a wrong rating.",
  effect: 'change',
  unrecorded: 'Anki does not say what it will undo. Its own Redo reverses this.',
  input: {},
  output: { success, undone: z.boolean(), message: prose },
});

@Tool(guiUndo)
export class GuiUndoTool {
  constructor(private readonly anki: AnkiCollection) {}

  async run(): Promise<Output<typeof guiUndo>> {
    const { undone, message } = await this.anki.call('undoStep');
    return {
      undone,
      message: message ?? (undone ? 'Anki took back one step.' : 'There was nothing to undo.'),
    };
  }
}
