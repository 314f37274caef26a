import { randomBytes } from 'node:crypto';
import { readdir, readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Logger } from '@nestjs/common';
import { homeFolder, isRunning } from '../../config/home';
import type { Settings } from '../../config/settings';
import { writeWhole } from '../../config/whole-file';
import { messageOf, UnavailableError, whenMissing } from '../../errors';
import { quote } from '../../wording';
import type { Anki } from '../actions/vocabulary';
import type { AnkiPackage } from '../apkg/anki-package';
import { DEFAULT_DECK_ID } from '../decks';
import { sendPackage } from '../files';
import { setCardValues } from '../lookup';
import { literal } from '../search';

const LOANS = join('journal', 'loans');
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

/** What a card that comes back from a package is given once it has arrived. */
export interface Placement {
  id: number;
  did: number;
  due: number;
  flags: number;
}

export const temporaryDeckName = (): string => `ankimcp-temporary-${randomBytes(4).toString('hex')}`;

/** Decks that cards pass through on their way into or out of a package. No crash leaves a card in one for good. */
export class TemporaryDecks {
  tidying = Promise.resolve();
  private readonly logger = new Logger(TemporaryDecks.name);
  private readonly underWay = new Set<string>();
  private readonly folder: string;

  constructor(
    private readonly anki: Anki,
    private readonly settings: Settings,
  ) {
    this.folder = join(settings.home, LOANS);
  }

  /**
   * Brings deleted notes back. They arrive in a temporary deck, since Anki would put the package's options and
   * descriptions on the user's decks. Due dates are set again, since a package does not hold the rollover hour.
   */
  restore(copy: AnkiPackage, cards: Placement[]): Promise<void> {
    return this.use(Object.fromEntries(cards.map(({ id, did }) => [id, did])), (deck) => {
      copy.sqlite.run(
        'UPDATE cards SET did = odid, due = coalesce(nullif(odue, 0), due), odid = 0, odue = 0 WHERE odid',
      );
      copy.catalogue.makeDecksPlain(copy.catalogue.decks().map(({ id }) => id));
      copy.catalogue.renameDecks(({ id }) => `${deck}::${id}`);
      const importFrom = (path: string): Promise<unknown> =>
        Promise.all([
          this.anki.call('importPackage', { path }),
          ...cards.map(({ id, ...values }) => setCardValues(this.anki, id, values)),
        ]);
      return sendPackage(this.anki, copy, importFrom, Infinity);
    });
  }

  /**
   * Gives `work` a deck name, then sends home any card left in that deck and deletes it. `work` should move
   * cards in and out in one request, which Anki completes even if this server dies.
   */
  async use(homes: Homes, work: (deck: string) => Promise<unknown>): Promise<void> {
    const deck = temporaryDeckName();
    const collection = await this.anki.call('getMediaDirPath');
    const loan = { version: LOAN_VERSION, pid: process.pid, time: Date.now(), collection, deck, homes };
    this.underWay.add(deck);
    try {
      await writeWhole(join(await homeFolder(this.settings, LOANS), `${deck}.json`), JSON.stringify(loan));
      await work(deck).finally(() => this.end(loan));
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

  /** Deleting a deck deletes its cards, so it must be seen to be empty first. */
  private async end({ deck, homes }: Loan): Promise<void> {
    const inDeck = (): Promise<number[]> => this.anki.call('findCards', { query: literal('deck', deck) });
    const strays = await inDeck();
    await Promise.all(
      strays.map((card) => setCardValues(this.anki, card, { did: homes[card] ?? DEFAULT_DECK_ID })),
    );
    if (strays.length > 0 && (await inDeck()).length > 0) {
      throw new UnavailableError(
        `Anki left cards in the temporary deck ${quote(deck)}. They are intact, and the next change sends them home.`,
      );
    }
    await this.anki.call('deleteDecks', { decks: [deck], cardsToo: true });
    await rm(join(this.folder, `${deck}.json`), { force: true });
  }

  private async endAbandonedLoans(): Promise<void> {
    for (const name of await readdir(this.folder).catch(whenMissing([]))) {
      if (!name.endsWith('.json')) continue;
      const loan = JSON.parse(await readFile(join(this.folder, name), 'utf8')) as Loan;
      if (loan.version !== LOAN_VERSION || this.isUnderWay(loan)) continue;
      if (loan.collection === (await this.anki.call('getMediaDirPath'))) await this.end(loan);
    }
  }

  private isUnderWay({ pid, time, deck }: Loan): boolean {
    if (pid === process.pid) return this.underWay.has(deck);
    return Date.now() - time < ABANDONED_MS && isRunning(pid);
  }
}
