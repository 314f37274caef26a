import { randomBytes } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Injectable, Logger, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { AnkiClient } from '../../anki/client/anki-client';
import { DEFAULT_DECK_ID } from '../../anki/decks';
import { literal } from '../../anki/search';
import { Settings } from '../../config/settings';
import { codeOf, messageOf, UnavailableError } from '../../errors';
import { quote } from '../../toolkit';
import { setValues } from './card-values';
import { JOURNAL_VERSION, Records, writeWhole } from './records';

const LOANS = 'loans';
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

export const temporaryDeckName = (): string => `ankimcp-temporary-${randomBytes(4).toString('hex')}`;

/** Decks that cards pass through on their way into or out of a package. No crash leaves a card in one for good. */
@Injectable()
export class TemporaryDecks implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly logger = new Logger(TemporaryDecks.name);
  private readonly underWay = new Set<string>();
  private tidying = Promise.resolve();

  constructor(
    private readonly anki: AnkiClient,
    private readonly records: Records,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    if (!this.settings.readOnly) void this.tidyUp();
  }

  onApplicationShutdown(): Promise<void> {
    return this.tidying;
  }

  /**
   * Gives `work` a deck name, then sends home any card left in that deck and deletes it. `work` should move
   * cards in and out in one request, which Anki completes even if this server dies.
   */
  async use(homes: Homes, work: (deck: string) => Promise<unknown>): Promise<void> {
    const deck = temporaryDeckName();
    const collection = await this.anki.call('getMediaDirPath');
    const loan = { version: JOURNAL_VERSION, pid: process.pid, time: Date.now(), collection, deck, homes };
    this.underWay.add(deck);
    try {
      await writeWhole(join(await this.records.folder(LOANS), `${deck}.json`), JSON.stringify(loan), true);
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
      strays.map((card) => setValues(this.anki, card, { did: homes[card] ?? DEFAULT_DECK_ID })),
    );
    if (strays.length > 0 && (await inDeck()).length > 0) {
      throw new UnavailableError(
        `Anki left cards in the temporary deck ${quote(deck)}. They are intact, and the next change sends them home.`,
      );
    }
    await this.anki.call('deleteDecks', { decks: [deck], cardsToo: true });
    await rm(join(this.records.root, LOANS, `${deck}.json`), { force: true });
  }

  private async endAbandonedLoans(): Promise<void> {
    for (const name of await this.records.names(LOANS)) {
      if (!name.endsWith('.json')) continue;
      const loan = JSON.parse(await readFile(join(this.records.root, LOANS, name), 'utf8')) as Loan;
      if (loan.version !== JOURNAL_VERSION || this.isUnderWay(loan)) continue;
      if (loan.collection === (await this.anki.call('getMediaDirPath'))) await this.end(loan);
    }
  }

  private isUnderWay({ pid, time, deck }: Loan): boolean {
    if (pid === process.pid) return this.underWay.has(deck);
    return Date.now() - time < ABANDONED_MS && isRunning(pid);
  }
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}
