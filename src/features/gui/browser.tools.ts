import { z } from 'zod';
import { cardIds } from '../../collection';
import { AnkiCollection } from '../../collection/anki';
import { InputError } from '../../errors';
import {
  defineTool,
  id,
  type Input,
  nonBlank,
  offset,
  type Output,
  type Pace,
  type PageOf,
  type Pager,
  prose,
  success,
  Tool,
} from '../../toolkit';

const CARDS_PER_PAGE = 200;

const guiBrowse = defineTool({
  name: 'guiBrowse',
  title: "Open Anki's Browser",
  description: "Show the user a search in Anki's Browser window. To only search, use findNotes.",
  effect: 'screen',
  input: {
    query: nonBlank,
    reorderCards: z.object({ order: z.enum(['ascending', 'descending']), columnId: z.string() }).optional(),
    offset,
  },
  output: { success, cardIds: z.array(z.number()), cardCount: z.number(), query: z.string(), message: prose },
});

@Tool(guiBrowse)
export class GuiBrowseTool {
  constructor(private readonly anki: AnkiCollection) {}

  async run(
    { query, reorderCards }: Input<typeof guiBrowse>,
    _pace: Pace,
    pager: Pager,
  ): Promise<PageOf<typeof guiBrowse>> {
    // A malformed query would leave a warning box for the user to close.
    await this.anki.call('findCards', { query });
    const cards = await this.anki.call('guiBrowse', { query, reorderCards });
    return pager.list(cards, CARDS_PER_PAGE, (cardIds, message) => ({
      cardIds,
      cardCount: cards.length,
      query,
      message,
    }));
  }
}

const guiSelectCard = defineTool({
  name: 'guiSelectCard',
  title: "Select a card in Anki's Browser",
  description: "Select a card among those listed in Anki's open Browser.",
  effect: 'screen',
  input: { card: id },
  output: { success, cardId: z.number(), browserOpen: z.boolean() },
});

@Tool(guiSelectCard)
export class GuiSelectCardTool {
  constructor(private readonly anki: AnkiCollection) {}

  async run({ card }: Input<typeof guiSelectCard>): Promise<Output<typeof guiSelectCard>> {
    const [note] = await this.anki.call('findNotes', { query: cardIds([card]) });
    if (note === undefined) throw new InputError(`No card has the id ${card}. guiBrowse gives card ids.`);

    const browserOpen = await this.anki.call('guiSelectCard', { card });
    if (!browserOpen) throw new InputError("Anki's Browser is closed. Open it with guiBrowse first.");
    // Anki says yes even when the card is not in its list.
    if (!(await this.anki.call('guiSelectedNotes')).includes(note)) {
      throw new InputError(
        `The card ${card} is not in the Browser's list. Show it with guiBrowse and "cid:${card}".`,
      );
    }
    return { cardId: card, browserOpen };
  }
}

const NOTES_PER_PAGE = 500;

const guiSelectedNotes = defineTool({
  name: 'guiSelectedNotes',
  title: "Get the notes selected in Anki's Browser",
  description: "Get the ids of the notes that the user selected in Anki's Browser.",
  effect: 'read',
  input: { offset },
  output: { success, noteIds: z.array(z.number()), noteCount: z.number(), message: prose },
});

@Tool(guiSelectedNotes)
export class GuiSelectedNotesTool {
  constructor(private readonly anki: AnkiCollection) {}

  async run(_input: unknown, _pace: Pace, pager: Pager): Promise<PageOf<typeof guiSelectedNotes>> {
    const notes = await this.anki.call('guiSelectedNotes');

    const none = notes.length === 0 ? 'Nothing is selected, or the Browser is closed.' : undefined;
    return pager.list(notes, NOTES_PER_PAGE, (noteIds, message) => ({
      noteIds,
      noteCount: notes.length,
      message: none ?? message,
    }));
  }
}
