import { z } from 'zod';
import { AnkiClient, cardIds } from '../../anki';
import { InputError } from '../../errors';
import { defineTool, id, type Input, type Output, success, Tool } from '../../toolkit';

const tool = defineTool({
  name: 'guiSelectCard',
  title: "Select a card in Anki's Browser",
  description: "Select a card among those listed in Anki's open Browser.",
  effect: 'screen',
  input: { card: id },
  output: { success, cardId: z.number(), browserOpen: z.boolean() },
});

@Tool(tool)
export class GuiSelectCardTool {
  constructor(private readonly anki: AnkiClient) {}

  async run({ card }: Input<typeof tool>): Promise<Output<typeof tool>> {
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
