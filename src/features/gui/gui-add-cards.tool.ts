import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import {
  defineTool,
  type Input,
  nonBlank,
  type Output,
  prose,
  sentences,
  success,
  Tool,
} from '../../toolkit';
import { DecksService } from '../decks/decks.service';
import { matchFields, substitutionNote } from '../note-types/note-type';
import { NoteTypesService } from '../note-types/note-types.service';
import { cleanTags } from '../tags/tag-names';

const tool = defineTool({
  name: 'guiAddCards',
  title: "Open a draft in Anki's Add window",
  description: "Open Anki's Add window with a draft for the user to finish. Saves nothing, unlike addNote.",
  effect: 'change',
  unrecorded: 'It only opens a draft, which the user saves or discards in Anki.',
  only: 'desktop',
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

@Tool(tool)
export class GuiAddCardsTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly decks: DecksService,
    private readonly noteTypes: NoteTypesService,
  ) {}

  async run({ note }: Input<typeof tool>): Promise<Output<typeof tool>> {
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
