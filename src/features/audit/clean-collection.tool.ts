import { uniq } from 'es-toolkit';
import { z } from 'zod';
import { AnkiClient, inDecks } from '../../anki';
import { UnavailableError } from '../../errors';
import type { Named } from '../../journal';
import { count, defineWrite, type Input, type PlanOf, prose, sentences, success, Tool } from '../../toolkit';
import { deckSettings, deletionCaveat } from '../decks';
import { mediaFiles } from '../media';
import { wholeCards } from '../notes';
import { allNoteTypes, emptyDecks, unusedMedia } from './leftovers';

const tool = defineWrite({
  name: 'clean_collection',
  title: 'Clear away leftovers',
  description: 'Delete these findings of check_collection from the whole collection. Ask the user first.',
  effect: 'delete',
  idempotent: true,
  input: { kinds: z.array(z.enum(['empty_cards', 'unused_media', 'empty_decks'])).min(1) },
  output: { success, removed: z.record(z.string(), z.number()), message: prose },
});

interface Cleaning {
  removed: number;
  touches: Named[];
  message?: string;
  warning?: string;
  remove: () => Promise<unknown>;
}

@Tool(tool)
export class CleanCollectionTool {
  constructor(private readonly anki: AnkiClient) {}

  async plan(input: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const planners = {
      empty_cards: () => this.cards(),
      unused_media: () => this.media(),
      empty_decks: () => this.decks(),
    };
    const kinds = uniq(input.kinds);
    const cleanings = await Promise.all(kinds.map((kind) => planners[kind]()));
    const warning = sentences(...cleanings.map((cleaning) => cleaning.warning));
    return {
      summary: `Cleared away ${kinds.join(', ').replaceAll('_', ' ')}`,
      touches: cleanings.flatMap(({ touches }) => touches),
      preview: {
        removed: Object.fromEntries(kinds.map((kind, i) => [kind, cleanings[i]?.removed ?? 0])),
        message: sentences(...cleanings.map(({ message }) => message)),
        warning,
      },
      apply: async (change) => {
        if (warning) change.warn(warning);
        await Promise.all(cleanings.filter(({ removed }) => removed > 0).map(({ remove }) => remove()));
      },
    };
  }

  /** A note would go with its last card, text and all, so it keeps one. */
  private async cards(): Promise<Cleaning> {
    await this.anki.call('requireOwnActions', { job: 'Deleting empty cards' });
    const notes = await this.anki.call('emptyCards');
    const cards = notes.flatMap((note) => note.cards.slice(note.isAll ? 1 : 0));
    const kept = notes.filter(({ isAll }) => isAll).length;
    return {
      removed: cards.length,
      touches: wholeCards.of(cards),
      message:
        kept > 0
          ? `Kept the last card of ${count(kept, 'note')}, so that no text is lost. Mend or delete those notes.`
          : undefined,
      remove: () => this.anki.call('deleteCards', { cards }),
    };
  }

  private async media(): Promise<Cleaning> {
    const names = await unusedMedia(this.anki);
    return {
      removed: names.length,
      touches: mediaFiles.of(names),
      remove: () => Promise.all(names.map((filename) => this.anki.call('deleteMediaFile', { filename }))),
    };
  }

  private async decks(): Promise<Cleaning> {
    const empty = await emptyDecks(
      this.anki,
      await this.anki.call('deckRecords'),
      await allNoteTypes(this.anki),
    );
    return {
      removed: empty.length,
      touches: deckSettings.of(empty.map((each) => each.id)),
      warning: deletionCaveat(empty),
      remove: async () => {
        // The backups may have taken a while, and deleting a deck deletes its cards.
        if ((await this.anki.call('findCards', { query: inDecks(empty) })).length > 0)
          throw new UnavailableError('A deck has just received cards, so no deck was deleted. Try again.');
        await this.anki.call('deleteDecks', { decks: empty.map(({ name }) => name), cardsToo: true });
      },
    };
  }
}
