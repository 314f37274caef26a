import { z } from 'zod';
import { AnkiClient } from '../../anki';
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
import { DecksService } from '../decks';
import { matchFields, NoteTypesService, substitutionNote } from '../note-types';
import { cleanTags } from '../tags';

const tool = defineTool({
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
