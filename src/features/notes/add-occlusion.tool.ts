import escapeHtml from 'escape-html';
import { z } from 'zod';
import { AnkiClient } from '../../anki/client/anki-client';
import { allOf, escape } from '../../anki/search';
import { type Box, occlusionField, OTHER_COLOUR, rectangle } from '../../content/occlusion';
import { type Picture, preparePicture } from '../../content/picture';
import { InputError } from '../../errors';
import {
  defineTool,
  type Input,
  nonBlank,
  type Output,
  prose,
  quote,
  Reply,
  success,
  Tool,
} from '../../toolkit';
import { Journal, recorded } from '../history/journal';
import { MediaService } from '../media/media.service';
import type { NoteOutcome } from './adding';
import { NoteAdder } from './note-adder.service';
import { NotesService } from './notes.service';
import { messageFrom } from './schemas';

const MAX_MASKS = 100;
/** Fractions that were rounded may add up to a little over 1. */
const EDGE = 1.005;

const box = z.object({ left: z.number(), top: z.number(), width: z.number(), height: z.number() });

const tool = defineTool({
  name: 'add_occlusion',
  title: 'Add an image occlusion note',
  description:
    'Hide parts of a picture, one Anki card for each mask. image is a name from storeMediaFile; masks are fractions (0-1) of it. Check your aim in the preview.',
  effect: 'add',
  input: {
    deck_name: nonBlank,
    image: nonBlank,
    masks: z.array(box).min(1).max(MAX_MASKS),
    header: z.string().optional(),
    dry_run: z.boolean().optional(),
  },
  output: {
    success,
    noteId: z.number().optional(),
    cards: z.array(z.number()),
    dryRun: z.boolean().optional(),
    message: prose,
    ...recorded,
  },
});

@Tool(tool)
export class AddOcclusionTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly media: MediaService,
    private readonly adder: NoteAdder,
    private readonly notes: NotesService,
    private readonly journal: Journal,
  ) {}

  async run(input: Input<typeof tool>): Promise<Reply<Output<typeof tool>>> {
    const { masks, header = '', dry_run: dryRun } = input;
    masks.forEach(checkMask);
    const name = await this.media.find(input.image);
    const bytes = name && (await this.media.retrieve(name));
    if (!name || !bytes) {
      throw new InputError(
        `The collection has no picture ${quote(input.image)}. Store it with storeMediaFile first.`,
      );
    }
    const preview = await previewOf(name, bytes, masks);

    const fields = {
      Occlusion: occlusionField(masks),
      Image: `<img src="${escapeHtml(name)}">`,
      Header: header,
    };
    await this.refuseDuplicate(fields.Occlusion, fields.Image);
    const summary = `Added an image occlusion note to ${quote(input.deck_name)}`;
    const { outcomes, notices, problems, changeId, warning } = await this.journal.record(
      { summary },
      (change) =>
        this.adder.add({
          deckName: input.deck_name,
          modelName: 'Image Occlusion',
          notes: [{ fields }],
          duplicates: { allowDuplicate: true },
          dryRun,
          skipSimilar: true,
          change,
        }),
    );
    const [{ noteId, error = problems[0] }] = outcomes as [NoteOutcome];
    if (error) throw new InputError(error);

    const cards = noteId ? (await this.notes.get(noteId)).cards : [];
    const result = { noteId, cards, dryRun, message: messageFrom(notices, dryRun), changeId, warning };
    return new Reply(result, { content: [{ type: 'image', ...preview }] });
  }

  /** Anki's own check compares only the masks, which another picture may share. */
  private async refuseDuplicate(masks: string, picture: string): Promise<void> {
    const query = allOf(`"*:${escape(masks)}"`, `"*:${escape(picture)}"`);
    const [existing] = await this.anki.call('findNotes', { query });
    if (existing)
      throw new InputError(`Note ${existing} already has these masks on this picture. Nothing was added.`);
  }
}

function checkMask(mask: Box, index: number): void {
  const { left, top, width, height } = mask;
  if (left >= 0 && top >= 0 && width > 0 && height > 0 && left + width <= EDGE && top + height <= EDGE)
    return;
  throw new InputError(
    `masks[${index}], ${quote(mask)}, is empty or reaches outside the picture. Give fractions from 0 to 1, not pixels.`,
  );
}

async function previewOf(name: string, bytes: Buffer, boxes: Box[]): Promise<Picture> {
  const masks = boxes.map((mask) => ({ corners: rectangle(mask), angle: 0, fill: OTHER_COLOUR }));
  try {
    return await preparePicture(bytes, masks);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      `${quote(name)} cannot be masked: ${error.message}. Store another copy of the picture.`,
    );
  }
}
