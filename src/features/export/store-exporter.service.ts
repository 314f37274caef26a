import { Injectable } from '@nestjs/common';
import { InputError } from '../../errors';
import type { ExportedNote } from '../../formats/writing/types';
import { count, quote, sentences, suggest } from '../../toolkit';
import { ankiDeckOf, htmlOf, storeToPackage, Tally } from '../move';
import { type Card, CardStore } from '../store';
import { type Exported, type ExportFormat, writeNewFile, writeText } from './files';

const EVERY_CARD = { limit: Number.MAX_SAFE_INTEGER };
// As Anki's search spells it, with the quotes around the name or the whole.
const DECK_SEARCH = /^"?deck:"?(.+?)"?$/;

type Filter = { deck?: string; q?: string };

@Injectable()
export class StoreExporter {
  constructor(private readonly store: CardStore) {}

  /** `query` is text that the cards contain, or `deck:` and a name. Blank, it takes all. */
  export(query: string, format: ExportFormat, folder: string): Promise<Exported> {
    const deck = DECK_SEARCH.exec(query.trim())?.[1];
    return this.exportMatching(deck ? { deck } : { q: query }, format, folder);
  }

  async exportMatching(filter: Filter, format: ExportFormat, folder: string): Promise<Exported> {
    const cards = (await this.find(filter)).reverse();
    return writeNewFile(folder, format, async (path) =>
      format === 'apkg'
        ? this.writePackage(cards, path)
        : { count: await writeText(cards.map(asNote), path, format), message: whatTextLacks(cards) },
    );
  }

  private async find({ deck, q }: Filter): Promise<Card[]> {
    const cards = await this.store.find({ deck, q }, EVERY_CARD);
    if (cards.length > 0) return cards;

    const { decks } = await this.store.stats(undefined, new Date());
    if (decks.length === 0) throw new InputError('The built-in store has no cards to export.');
    if (deck) throw new InputError(`The built-in store has no deck ${quote(deck)}. ${suggest(deck, decks)}`);
    throw new InputError(
      `No card in the built-in store contains ${quote(q)}. Give text to match, "deck:" and a name, or "" for all.`,
    );
  }

  private async writePackage(cards: Card[], path: string): Promise<Omit<Exported, 'path'>> {
    const tally = new Tally();
    const made = await storeToPackage(await this.store.get(cards.map(({ card_id }) => card_id)), tally);
    await made.save(path).finally(() => made.close());
    const message = sentences(
      cards.some(({ reps }) => reps > 0) &&
        'In Anki, import it with "Import any learning progress" turned on, or the cards start as new.',
      tally.losses(),
    );
    return { count: tally.moved, message };
  }
}

function asNote(card: Card): ExportedNote {
  const [front = '', back = ''] = htmlOf(card);
  const fields = [
    { name: 'Front', html: front },
    { name: 'Back', html: back },
  ];
  return { noteType: 'Basic', deck: ankiDeckOf(card.deck), tags: [], fields };
}

function whatTextLacks(cards: Card[]): string | undefined {
  const studied = cards.filter(({ reps, suspended }) => reps > 0 || suspended).length;
  if (studied === 0) return undefined;
  return `The file has only the text. To keep the schedule, reviews or suspension of ${count(studied, 'card')}, export as apkg.`;
}
