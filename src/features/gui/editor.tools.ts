import { z } from 'zod';
import { noteIds, onRefusal, requireNote } from '../../collection';
import { AnkiCollection } from '../../collection/anki';
import {
  defineTool,
  id,
  type Input,
  nonBlank,
  type Output,
  prose,
  sentences,
  success,
  Tool,
} from '../../toolkit';
import { DecksService } from '../decks';
import { matchFields, NoteTypesService, substitutionNote } from '../note-types';
import { cleanTags } from '../tags';

const guiAddCards = defineTool({
  name: 'guiAddCards',
  title: "Open a draft in Anki's Add window",
  description: "Open Anki's Add window with a draft for the user to finish. Saves nothing, unlike addNote.",
  effect: 'change',
  unrecorded: 'It only opens a draft, which the user saves or discards in Anki.',
  input: {
    note: z.object({
      deckName: nonBlank,
      modelName: nonBlank,
      fields: z.record(z.string(), z.string()),
      tags: z.array(z.string()).optional(),
    }),
  },
  output: {
    success,
    noteId: z.number().nullable(),
    deckName: z.string(),
    modelName: z.string(),
    message: prose,
  },
});

@Tool(guiAddCards)
export class GuiAddCardsTool {
  constructor(
    private readonly anki: AnkiCollection,
    private readonly decks: DecksService,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async run({ note }: Input<typeof guiAddCards>): Promise<Output<typeof guiAddCards>> {
    const [deck, type] = await Promise.all([
      this.decks.get(note.deckName),
      this.noteTypes.get(note.modelName),
    ]);
    const names = { deckName: deck.name, modelName: type.name };
    const { tags, message } = cleanTags(note.tags ?? []);
    await this.anki.call('guiAddCards', { note: { ...names, fields: matchFields(type, note.fields), tags } });
    return {
      ...names,
      noteId: null,
      message: sentences('There is no note until the user clicks Add.', substitutionNote(type), message),
    };
  }
}

const guiEditNote = defineTool({
  name: 'guiEditNote',
  title: "Open a note in Anki's editor",
  description: 'Open a note in Anki for the user to edit by hand.',
  effect: 'change',
  unrecorded: "It only opens the editor. Any edit is the user's own.",
  input: { note: id },
  output: { success, noteId: z.number(), message: prose },
});

@Tool(guiEditNote)
export class GuiEditNoteTool {
  constructor(private readonly anki: AnkiCollection) {}

  async run({ note }: Input<typeof guiEditNote>): Promise<Output<typeof guiEditNote>> {
    await requireNote(this.anki, note);
    // AnkiConnect 25.11's own editor fails on recent releases of Anki.
    const browse = onRefusal('brokenEditor', () => this.anki.call('guiBrowse', { query: noteIds([note]) }));
    const isInBrowser = (await this.anki.call('guiEditNote', { note }).catch(browse)) !== undefined;
    const message = "It is open in Anki's Browser, since this add-on's own editor does not work.";
    return { noteId: note, message: isInBrowser ? message : undefined };
  }
}
