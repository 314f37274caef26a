import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { isAnkiError } from '../../anki/client/anki-error';
import { noteIds } from '../../anki/search';
import { InputError } from '../../errors';
import { defineTool, id, type Input, type Output, prose, success, Tool } from '../../toolkit';

const tool = defineTool({
  name: 'guiEditNote',
  title: "Open a note in Anki's editor",
  description: 'Open a note in Anki for the user to edit by hand.',
  effect: 'change',
  unrecorded: "It only opens the editor. Any edit is the user's own.",
  only: 'desktop',
  input: { note: id },
  output: { success, noteId: z.number(), message: prose },
});

@Tool(tool)
export class GuiEditNoteTool {
  constructor(private readonly anki: AnkiClient) {}

  async run({ note }: Input<typeof tool>): Promise<Output<typeof tool>> {
    const query = noteIds([note]);
    const found = await this.anki.call('findNotes', { query });
    if (found.length === 0) throw new InputError(`No note has the id ${note}. findNotes gives note ids.`);
    try {
      await this.anki.call('guiEditNote', { note });
      return { noteId: note };
    } catch (error) {
      if (!isAnkiError(error, 'brokenEditor', 'unsupported')) throw error;
      await this.anki.call('guiBrowse', { query });
      return {
        noteId: note,
        message: "It is open in Anki's Browser, since this add-on's own editor does not work.",
      };
    }
  }
}
