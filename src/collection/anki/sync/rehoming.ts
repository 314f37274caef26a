import { Logger } from '@nestjs/common';
import { differenceBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { HomeFile } from '../../../config/home-file';
import type { Settings } from '../../../config/settings';
import { messageOf } from '../../../errors';
import { count, quoteAll } from '../../../wording';
import { allDecks, type Deck, DEFAULT_DECK_ID } from '../../decks';
import { homelessCards } from '../../homeless';
import { folded } from '../../names';
import { allOf, cardIds, inDecks } from '../../search';
import type { Anki } from '../actions/vocabulary';

const VERSION = 1;
const file = new HomeFile(
  'deck-names.json',
  z.object({ version: z.literal(VERSION), names: z.record(z.string().regex(/^\d+$/), z.string()) }),
);

/**
 * A phone may add to a deck, and sync only after that deck was removed here. No sync beforehand can see that,
 * so such a card is given a deck when it arrives: one with the name that its own deck last had.
 */
export class Rehoming {
  private readonly logger = new Logger(Rehoming.name);
  private notice?: string;

  constructor(
    private readonly anki: Anki,
    private readonly settings: Settings,
  ) {}

  /** Anki keeps no name for a deck that is gone. An id is the time of its deck's making, so profiles share the file. */
  async noteDecks(): Promise<void> {
    const [decks, names] = await Promise.all([allDecks(this.anki), this.knownNames()]);
    if (!names || decks.every(({ id, name }) => names[id] === name)) return;
    for (const { id, name } of decks) names[id] = name;
    await file
      .write(this.settings, { version: VERSION, names })
      .catch((error: unknown) => this.logger.warn(`The decks' names were not saved: ${messageOf(error)}`));
  }

  /** Only just after a sync, since moving a stale card would replace its newer version. True if any was moved. */
  async run(): Promise<boolean> {
    const { cards } = await homelessCards(this.anki);
    if (cards.length === 0) return false;
    const moves = await this.movesFor(cards);
    await Promise.all(moves.map((move) => this.anki.call('changeDeck', move)));
    this.notice =
      `Tell the user that a deck was removed on one device while another still used it. That left ${count(cards.length, 'card')} with no deck, ` +
      `now in ${quoteAll(uniq(moves.map(({ deck }) => deck)))}.`;
    return true;
  }

  takeNotice(): string | undefined {
    const { notice } = this;
    this.notice = undefined;
    return notice;
  }

  private async movesFor(cards: number[]): Promise<{ cards: number[]; deck: string }[]> {
    const [existing, known] = await Promise.all([this.anki.call('deckRecords'), this.knownNames()]);
    const remembered = Object.entries(known ?? {}).map(([id, name]) => ({ id: Number(id), name }));
    const filtered = existing.filter(({ preset }) => preset === null);
    // A card whose filtered deck is gone still knows its own deck, so the decks that exist come first.
    const homes = [...existing, ...differenceBy(remembered, existing, ({ id }) => id)].filter(
      (deck) => !filtered.some((each) => pathOf(deck).startsWith(pathOf(each))),
    );
    const found = await Promise.all(
      homes.map((deck) => this.anki.call('findCards', { query: allOf(cardIds(cards), inDecks([deck])) })),
    );
    const left = new Set(cards);
    const moves = homes.map(({ name }, i) => ({
      deck: name,
      cards: (found[i] ?? []).filter((id) => left.delete(id)),
    }));
    const fallback = existing.find(({ id }) => id === DEFAULT_DECK_ID)?.name ?? 'Default';
    return [...moves, { deck: fallback, cards: [...left] }].filter((move) => move.cards.length > 0);
  }

  /** Undefined if the file cannot be read. That must not stop a sync: cards then go to the default deck. */
  private async knownNames(): Promise<Record<string, string> | undefined> {
    try {
      return (await file.read(this.settings))?.names ?? {};
    } catch (error) {
      this.logger.warn(messageOf(error));
    }
  }
}

const pathOf = ({ name }: Deck): string => `${folded(name)}::`;
