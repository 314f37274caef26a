import { randomBytes } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Logger } from '@nestjs/common';
import { groupBy } from 'es-toolkit';
import { homeFolder, isRunning, LOANS } from '../../../config/home';
import type { Settings } from '../../../config/settings';
import { writeWhole } from '../../../config/whole-file';
import { messageOf, UnavailableError, whenMissing } from '../../../errors';
import { count, quote, quoteAll } from '../../../wording';
import { CARD_TYPE } from '../../actions/cards';
import type { AnkiPackage } from '../../apkg/anki-package';
import type { Placement } from '../../collection';
import { allDecks, DEFAULT_DECK_ID } from '../../decks';
import { literal } from '../../search';
import type { Anki } from '../actions/vocabulary';
import { sendPackage } from '../packages';
import { oddFieldsIn } from './odd-media';
import { restoreInPlace } from './rewrite/packages';

const LOAN_VERSION = 1;
const ABANDONED_MS = 3_600_000;

/** Each card's own deck id. */
export type Homes = Record<number, number>;

/** Written before any card enters a temporary deck, and removed with that deck. */
interface Loan {
  version: number;
  pid: number;
  time: number;
  collection: string;
  deck: string;
  homes: Homes;
}

const PREFIX = 'ankimcp-temporary-';

/** Names the cards that are in a temporary deck, if any are. */
export async function strandedCards(anki: Anki): Promise<string | undefined> {
  const cards = await anki.call('findCards', { query: `deck:${PREFIX}*` });
  if (cards.length === 0) return undefined;
  const decks = Object.keys(await anki.call('getDecks', { cards }));
  return (
    `A change that failed has left ${count(cards.length, 'card')} in ${quoteAll(decks)}: ${quoteAll(cards)}. ` +
    'Each is intact, but its own deck is not on record. Ask the user where it belongs, and move it with changeDeck. Deleting that deck would delete its cards.'
  );
}

/** Decks that cards pass through on their way into or out of a package. No crash leaves a card in one for good. */
export class TemporaryDecks {
  tidying = Promise.resolve();
  private readonly logger = new Logger(TemporaryDecks.name);
  private readonly underWay = new Set<string>();
  private readonly folder: string;
  private readonly reported = new Set<string>();
  private notice?: string;

  constructor(
    private readonly anki: Anki,
    private readonly settings: Settings,
  ) {
    this.folder = join(settings.home, LOANS);
  }

  /**
   * Brings deleted notes back. They arrive in a temporary deck, since Anki would put the package's options and
   * descriptions on the user's decks. Due dates are set again, since a package does not hold the rollover hour.
   * `returning` are the notes that are missing. The others only get cards back.
   */
  async restore(copy: AnkiPackage, cards: Placement[], returning: Set<number>): Promise<void> {
    const odd = oddFieldsIn(copy, returning);
    const importExactly = (path: string): Promise<unknown> =>
      Promise.all([
        this.anki.call('importPackage', { path }),
        ...odd.map((note) => this.anki.call('updateNoteFields', { note })),
      ]);
    copy.emptyFilteredDecks();
    if (await this.anki.isRewrite()) return restoreInPlace(this.anki, copy, cards, importExactly);

    const names = new Map((await allDecks(this.anki)).map(({ id, name }) => [id, name]));
    const studied = new Set(copy.cards().flatMap(({ id, type }) => (type === CARD_TYPE.new ? [] : [id])));
    const placed = cards.map(({ did, ...card }) => ({
      ...card,
      deck: names.get(did) ?? 'Default',
      isNew: !studied.has(card.id),
    }));
    return this.use(Object.fromEntries(cards.map(({ id, did }) => [id, did])), (deck) => {
      copy.catalogue.makeDecksPlain(copy.catalogue.decks().map(({ id }) => id));
      copy.catalogue.renameDecks(({ id }) => `${deck}::${id}`);
      const importFrom = (path: string): Promise<unknown> =>
        Promise.all([importExactly(path), this.anki.call('placeCards', { cards: placed })]);
      return sendPackage(this.anki, copy, importFrom, Infinity);
    });
  }

  /** AnkiConnect deletes cards only with their deck. */
  async deleteCards(cards: number[]): Promise<void> {
    const places = await this.anki.call('homeDecks', { cards });
    const homes = Object.fromEntries(cards.map((card, i) => [card, places[i]?.deck.id ?? DEFAULT_DECK_ID]));
    await this.use(homes, (deck) =>
      Promise.all([
        this.anki.call('changeDeck', { cards, deck }),
        this.anki.call('deleteDecks', { decks: [deck], cardsToo: true }),
      ]),
    );
  }

  /**
   * Gives `work` a deck name, then sends home any card left in that deck and deletes it. `work` should move
   * cards in and out in one request, which Anki completes even if this server dies.
   */
  async use(homes: Homes, work: (deck: string) => Promise<unknown>): Promise<void> {
    const deck = PREFIX + randomBytes(4).toString('hex');
    const collection = await this.anki.call('getMediaDirPath');
    const loan = { version: LOAN_VERSION, pid: process.pid, time: Date.now(), collection, deck, homes };
    this.underWay.add(deck);
    try {
      await writeWhole(join(await homeFolder(this.settings, LOANS), `${deck}.json`), JSON.stringify(loan));
      await work(deck).finally(async () => {
        if (await this.end(loan)) return;
        throw new UnavailableError(
          `Anki left cards in the temporary deck ${quote(deck)}. They are intact, and the next change sends them home.`,
        );
      });
    } finally {
      this.underWay.delete(deck);
    }
  }

  /** Ends the loans that a crash left open. What fails is tried again before the next change. */
  tidyUp(): Promise<void> {
    this.tidying = this.tidying
      .then(() => this.endAbandonedLoans())
      .catch((error: unknown) => this.logger.debug(`A temporary deck is still there: ${messageOf(error)}`));
    return this.tidying;
  }

  /** Cards that could not be sent home, once for each deck. */
  takeNotice(): string | undefined {
    const { notice } = this;
    this.notice = undefined;
    return notice;
  }

  /** False if cards are left. Deleting a deck deletes its cards, so it must be seen to be empty first. */
  private async end({ deck, homes }: Loan): Promise<boolean> {
    const deleteIfEmpty = (): Promise<number[]> =>
      this.anki.lookAndWrite(
        () => this.anki.call('findCards', { query: literal('deck', deck) }),
        async (cards) => {
          if (cards.length === 0) await this.anki.call('deleteDecks', { decks: [deck], cardsToo: true });
          return cards;
        },
      );
    const strays = await deleteIfEmpty();
    const left = strays.length > 0 ? await this.sendHome(strays, homes).then(deleteIfEmpty) : [];
    if (left.length === 0) await rm(join(this.folder, `${deck}.json`), { force: true });
    return left.length === 0;
  }

  /**
   * The first release also moved cards that were in a filtered deck, and noted that one as their home. Such a
   * card still knows its own deck, unless it was the rewrite that moved it.
   */
  private async sendHome(cards: number[], homes: Homes): Promise<void> {
    const [decks, places] = await Promise.all([allDecks(this.anki), this.anki.call('homeDecks', { cards })]);
    // A card that was made in the temporary deck joins those that the deck was for.
    const [forOthers = DEFAULT_DECK_ID] = Object.values(homes);
    const own = new Map(cards.map((card, i) => [card, places[i]?.isLent ? places[i].deck.id : homes[card]]));
    const byHome = groupBy(cards, (card) => own.get(card) ?? forOthers);
    for (const { id, name } of decks) {
      if (!byHome[id] || (await this.anki.call('findDeck', { name }))?.isFiltered) continue;
      await this.anki.call('changeDeck', { cards: byHome[id], deck: name });
    }
  }

  private async endAbandonedLoans(): Promise<void> {
    for (const name of await readdir(this.folder).catch(whenMissing([]))) {
      if (!name.endsWith('.json')) continue;
      const loan = JSON.parse(await readFile(join(this.folder, name), 'utf8')) as Loan;
      if (loan.version !== LOAN_VERSION || this.isUnderWay(loan)) continue;
      if (loan.collection !== (await this.anki.call('getMediaDirPath'))) continue;
      if ((await this.end(loan)) || this.reported.has(loan.deck)) continue;
      this.reported.add(loan.deck);
      this.notice = await strandedCards(this.anki);
    }
  }

  private isUnderWay({ pid, time, deck }: Loan): boolean {
    if (pid === process.pid) return this.underWay.has(deck);
    return Date.now() - time < ABANDONED_MS && isRunning(pid);
  }
}
