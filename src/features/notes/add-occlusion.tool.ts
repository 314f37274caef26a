import escapeHtml from 'escape-html';
import { z } from 'zod';
import { allOf, AnkiClient, escape, requireNote } from '../../anki';
import { type Box, occlusionField, OTHER_COLOUR, rectangle } from '../../content/occlusion';
import { type Picture, preparePicture } from '../../content/picture';
import { InputError } from '../../errors';
import { defineWrite, mapPlan, nonBlank, prose, quote, Reply, success, Tool } from '../../toolkit';
import type { Input, PlanOf } from '../../toolkit';
import { MediaService, spellings } from '../media';
import type { NoteOutcome } from './adding';
import { NoteAdder } from './note-adder.service';
import { tags } from './schemas';

const MAX_MASKS = 100;
/** Fractions that were rounded may add up to a little over 1. */
const EDGE = 1.005;

// Loose, so that a label from storeMediaFile serves as it is.
const box = z.looseObject({ left: z.number(), top: z.number(), width: z.number(), height: z.number() });

const tool = defineWrite({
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
    back_extra: z.string().optional(),
    tags,
  },
  output: {
    success,
    noteId: z.number().optional(),
    cards: z.array(z.number()),
    message: prose,
  },
});

@Tool(tool)
export class AddOcclusionTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly media: MediaService,
    private readonly adder: NoteAdder,
  ) {}

  async plan({
    deck_name,
    image,
    masks,
    header = '',
    back_extra,
    tags,
  }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    masks.forEach(checkMask);
    const name = await this.media.find(spellings(image));
    const bytes = name && (await this.media.retrieve([name]));
    if (!name || !bytes) {
      throw new InputError(
        `The collection has no picture ${quote(image)}. Store it with storeMediaFile first.`,
      );
    }
    const picture = await previewOf(name, bytes, masks);
    const fields = {
      Occlusion: occlusionField(masks),
      Image: `<img src="${escapeHtml(name)}">`,
      Header: header,
      ...(back_extra && { 'Back Extra': back_extra }),
    };
    await this.refuseDuplicate(fields.Occlusion, fields.Image);

    const note = {
      modelName: 'Image Occlusion',
      notes: [{ fields, tags }],
      duplicates: { allowDuplicate: true },
    };
    const plan = await this.adder.plan({ ...note, deckName: deck_name, skipSimilar: true });
    return {
      ...mapPlan(plan, async ({ outcomes, problems, message }) => {
        const [{ noteId, error = problems?.[0] }] = outcomes as [NoteOutcome];
        if (error) throw new InputError(error);
        return { noteId, cards: noteId ? (await requireNote(this.anki, noteId)).cards : [], message };
      }),
      summary: `Added an image occlusion note on ${quote(name)} in ${quote(deck_name)}`,
      reply: (result) => new Reply(result, { content: [{ type: 'image', ...picture }] }),
    };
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
