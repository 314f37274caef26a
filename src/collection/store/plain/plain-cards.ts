import { clamp, compact, omit, range, sumBy } from 'es-toolkit';
import { type Expression, type SelectQueryBuilder, sql, type SqlBool } from 'kysely';
import type { Match } from '../../../content/similarity-index';
import { QUEUE } from '../../actions/cards';
import type { ReviewRow } from '../../apkg/rows';
import { dayOf } from '../../days';
import { isTopLevel } from '../../decks';
import { afterRating, requireCard } from '../answering';
import { deckNamed, plainDeckName, sortedDecks } from '../decks';
import { Allowances, type Counts, countWaiting, gather } from '../queue';
import type { Grade } from '../schedule';
import type { Reader, Session, StoredDeck } from '../session';
import { type PlainCard, type StoreDatabase, type Tables, timeColumn } from '../tables';
import { absorb } from './absorb';
import { containing } from './search';
import { similarCards } from './similar';
import { checkedText, MAX_QUERY_LENGTH, type Sides } from './text';
import { type DeckTotals, totalsByDeck } from './totals';

export interface CardFilter {
  /** Text that the card contains, whatever its case and accents. */
  q?: string;
  /** One deck, without its subdecks. */
  deck?: string;
}

export interface Range {
  limit: number;
  offset?: number;
}

export interface Outlook {
  /** Within today's limits. */
  dueNow: number;
  /** New cards over them. */
  newWaiting: number;
  /** The cards of each day from today on. */
  days: number[];
}

/** A row of `cards` with its log, as the journal's formats 1 and 2 knew a card. */
export type LoggedCard = PlainCard & { log: ReviewRow[] };

/** The store's cards as srs-mcp sees them. */
export class PlainCards {
  constructor(
    private readonly store: Reader,
    private readonly database: StoreDatabase,
  ) {}

  /** Those that exist, in the order given. */
  get(ids: number[]): Promise<PlainCard[]> {
    return this.store.read((session) => rowsOf(session, ids));
  }

  /** Newest first. */
  async list(filter: CardFilter, { limit, offset = 0 }: Range): Promise<PlainCard[]> {
    return this.select(filter, (cards) =>
      cards
        .selectAll()
        .orderBy(timeColumn(this.database, 'created'), 'desc')
        .orderBy('card_id', 'desc')
        .limit(limit)
        .offset(offset)
        .execute(),
    );
  }

  /** In no order. */
  async ids(filter: CardFilter): Promise<number[]> {
    return (await this.select(filter, (cards) => cards.select('card_id').execute())).map(
      ({ card_id }) => card_id,
    );
  }

  async count(filter: CardFilter): Promise<number> {
    return (
      await this.select(filter, (cards) =>
        cards.select(sql<number>`count(*)`.as('n')).executeTakeFirstOrThrow(),
      )
    ).n;
  }

  /** The cards with one of these fronts, and the id of the newest note. */
  withFronts(fronts: string[]): Promise<{ cards: PlainCard[]; newestNote: number }> {
    return this.store.read(async (session) => ({
      cards: await session.rows<PlainCard>(
        sql`select * from cards where ${session.among('front', fronts)} order by card_id`,
      ),
      newestNote: session.state.last_id,
    }));
  }

  /** Other cards that ask the same, the closest first. */
  similarTo(card: Sides, except: number[]): Promise<Match[]> {
    return similarCards(this.database, card, except);
  }

  totals(): Promise<DeckTotals[]> {
    return totalsByDeck(this.database);
  }

  /** Today's queue, less the learning cards whose time has not come. */
  async due({ q, deck }: CardFilter, { limit, offset = 0 }: Range): Promise<PlainCard[]> {
    const only = await this.containing(q, 'c.id');
    return this.store.read(async (session) => {
      const room = await Allowances.today(session, decksFor(session, deck));
      const queue = await gather(session, room, {
        most: offset + limit,
        until: secondsOf(session.now),
        only,
      });
      const page = [...queue.learning, ...queue.review, ...queue.new].slice(offset, offset + limit);
      return rowsOf(
        session,
        page.map(({ id }) => id),
      );
    });
  }

  outlook(deck: string | undefined, length: number): Promise<Outlook> {
    return this.store.read(async (session) => {
      const decks = decksFor(session, deck);
      const waiting = await countWaiting(session, decks, secondsOf(session.now));
      const roots = deck ? decks : decks.filter(isTopLevel);
      const offered = (room: Allowances, kind: keyof Counts): number => {
        const counts = room.offered(waiting);
        return Math.min(
          sumBy(roots, ({ id }) => counts.get(id)?.[kind] ?? 0),
          kind === 'new' ? room.newOverall : Infinity,
        );
      };
      const today = await Allowances.today(session, decks);
      const dueNow = sumBy(['learning', 'review', 'new'] as const, (kind) => offered(today, kind));
      const newWaiting = sumBy([...waiting.values()], (counts) => counts.new) - offered(today, 'new');
      const newPerDay = offered(Allowances.tomorrow(session, decks), 'new');

      const days = range(length).map((day) =>
        day === 0 ? dueNow : clamp(newWaiting - (day - 1) * newPerDay, 0, newPerDay),
      );
      const later = await session.rows<{ queue: number; due: number; cards: number }>(sql`
        select queue, due, count(*) as cards from ankimcp_cards where ${session.among(
          'did + 0',
          decks.map(({ id }) => id),
        )} and (
          queue = ${QUEUE.review} and due > ${session.today} and due < ${session.today + length} or
          queue = ${QUEUE.learning} and due > ${secondsOf(session.now)} and due < ${session.dayStart(length) / 1000})
        group by queue, due`);
      for (const { queue, due, cards } of later) {
        const day = (queue === QUEUE.review ? due : dayOf(due * 1000, 0)) - session.today;
        days[day] = (days[day] ?? 0) + cards;
      }
      return { dueNow, newWaiting, days };
    });
  }

  /** When the card would be due after this rating. */
  dueAfter(id: number, grade: Grade): Promise<string> {
    return this.store.read(
      async (session) => afterRating(session, await requireCard(session, id), grade).due_time,
    );
  }

  logged(ids: number[]): Promise<LoggedCard[]> {
    return this.store.read(async (session) => {
      const logs = await session.logs(ids);
      return (await rowsOf(session, ids)).map((row) => ({ ...row, log: logs[row.card_id] ?? [] }));
    });
  }

  /** Deletes the cards `gone`, and makes each of the others exactly as given, as another program would. */
  replace(gone: number[], cards: LoggedCard[]): Promise<void> {
    const ids = cards.map(({ card_id }) => card_id);
    return this.store.write(async (session) => {
      await session.remove('cards', 'card_id', gone);
      await session.put(
        'cards',
        cards.map((card) => omit(card, ['log'])),
      );
      await session.remove('ankimcp_log', 'cid', ids);
      await session.put(
        'ankimcp_log',
        cards.flatMap(({ log }) => log),
      );
      await absorb(session, [...gone, ...ids]);
    });
  }

  private async select<T>(
    { q, deck }: CardFilter,
    run: (cards: SelectQueryBuilder<Tables, 'cards', object>) => Promise<T>,
  ): Promise<T> {
    const only = (await this.containing(q, 'cards.card_id')) ?? sql.lit(true);
    const name = deck && plainDeckName(checkedText('deck', deck, MAX_QUERY_LENGTH));
    return this.database.read((db) =>
      run(
        db
          .selectFrom('cards')
          .where(only)
          .$if(!!name, (cards) => cards.where('deck', '=', name ?? '')),
      ),
    );
  }

  private async containing(q: string | undefined, column: string): Promise<Expression<SqlBool> | undefined> {
    const text = q?.trim();
    return text ? containing(this.database, checkedText('q', text, MAX_QUERY_LENGTH), column) : undefined;
  }
}

async function rowsOf(session: Session, ids: number[]): Promise<PlainCard[]> {
  const rows = await session.rows<PlainCard>(sql`select * from cards where ${session.among('card_id', ids)}`);
  const byId = new Map(rows.map((row) => [row.card_id, row]));
  return ids.flatMap((id) => byId.get(id) ?? []);
}

function decksFor(session: Session, name: string | undefined): StoredDeck[] {
  return name
    ? compact([deckNamed(session, checkedText('deck', name, MAX_QUERY_LENGTH))])
    : sortedDecks(session);
}

const secondsOf = (time: Date): number => Math.floor(time.getTime() / 1000);
