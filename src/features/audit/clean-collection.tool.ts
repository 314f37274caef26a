import { difference, intersection, uniq } from 'es-toolkit';
import { z } from 'zod';
import { AnkiClient, inDecks } from '../../anki';
import { UnavailableError } from '../../errors';
import type { Named } from '../../journal';
import {
  count,
  defineWrite,
  type Input,
  type Output,
  type PlanOf,
  prose,
  quoteAll,
  sentences,
  success,
  Tool,
} from '../../toolkit';
import { deckSettings, deletionCaveat } from '../decks';
import { mediaFiles, MediaService } from '../media';
import { wholeCards } from '../notes';
import { allNoteTypes, emptyDecks, unusedMedia } from './leftovers';

const tool = defineWrite({
  name: 'clean_collection',
  title: 'Clear away leftovers',
  description: 'Delete these findings of check_collection from the whole collection. Ask the user first.',
  effect: 'delete',
  idempotent: true,
  input: { kinds: z.array(z.enum(['empty_cards', 'unused_media', 'empty_decks'])).min(1) },
  output: {
    success,
    removed: z.record(z.string(), z.number()),
    files: z.array(z.string()).optional(),
    message: prose,
  },
});

const MAX_FILES_NAMED = 300;

interface Outcome {
  removed: number;
  files?: string[];
  message?: string;
}

interface Cleaning extends Outcome {
  touches: Named[];
  warning?: string;
  /** Gives the outcome, where that is not as planned. */
  remove: () => Promise<Outcome | void>;
}

@Tool(tool)
export class CleanCollectionTool {
  constructor(
    private readonly anki: AnkiClient,
    private readonly media: MediaService,
  ) {}

  async plan(input: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const planners = {
      empty_cards: () => this.cards(),
      unused_media: () => this.files(),
      empty_decks: () => this.decks(),
    };
    const kinds = uniq(input.kinds);
    const cleanings = await Promise.all(kinds.map((kind) => planners[kind]()));
    const warning = sentences(...cleanings.map((cleaning) => cleaning.warning));
    return {
      summary: `Cleared away ${kinds.join(', ').replaceAll('_', ' ')}`,
      touches: cleanings.flatMap(({ touches }) => touches),
      preview: { ...report(kinds, cleanings), warning },
      apply: async (change) => {
        if (warning) change.warn(warning);
        const outcomes = cleanings.map(async (each) => (each.removed > 0 && (await each.remove())) || each);
        return report(kinds, await Promise.all(outcomes));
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
      remove: async () => void (await this.anki.call('deleteCards', { cards })),
    };
  }

  private async files(): Promise<Cleaning> {
    const unused = await unusedMedia(this.anki);
    const unreadable = await this.media.unreadable(unused.names);
    const names = difference(unused.names, unreadable);
    return {
      removed: names.length,
      files: names,
      touches: mediaFiles.of(names),
      message:
        unreadable.length > 0
          ? `Kept ${quoteAll(unreadable)}, which Anki cannot send from its computer for a backup.`
          : undefined,
      remove: async () => {
        // The backups may have taken a while, in which a note may have come to use a file.
        const files = intersection(names, await unused.again());
        await Promise.all(files.map((filename) => this.anki.call('deleteMediaFile', { filename })));
        const spared = difference(names, files);
        if (spared.length > 0)
          return { removed: files.length, files, message: `Kept ${quoteAll(spared)}, now in use.` };
      },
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

function report(kinds: string[], outcomes: Outcome[]): Output<typeof tool> {
  const files = outcomes.flatMap((outcome) => outcome.files ?? []);
  return {
    removed: Object.fromEntries(kinds.map((kind, i) => [kind, outcomes[i]?.removed ?? 0])),
    files: files.length > 0 ? files.slice(0, MAX_FILES_NAMED) : undefined,
    message: sentences(
      ...outcomes.map(({ message }) => message),
      files.length > MAX_FILES_NAMED && `The first ${MAX_FILES_NAMED} files are named.`,
    ),
  };
}
