import { chunk, clamp, sumBy } from 'es-toolkit';
import { type Expression, type RawBuilder, sql, type SqlBool } from 'kysely';
import { QUEUE } from '../actions/cards';
import type { OwnSettings } from '../actions/deck-settings';
import { LOG_TYPE } from '../actions/planning';
import { type Deck, isWithin, parentName } from '../decks';
import { deckOf, NO_LIMIT, presetOf } from './decks';
import { LEARN_AHEAD_SECONDS } from './interval-label';
import type { Session, StoredDeck } from './session';
import type { Card } from './tables';

// The store's one queue: cards in learning, then reviews, then new cards, each deck within its limits.

/** Among so many cards, every note's first comes before any second, which keeps siblings apart. */
const WINDOW = 40;

type Kind = 'new' | 'review';
type Queued = Pick<Card, 'id' | 'did' | 'ord' | 'due'>;
export type Counts = Record<Kind | 'learning', number>;

export const learnAhead = ({ now }: Session): number =>
  Math.floor(now.getTime() / 1000) + LEARN_AHEAD_SECONDS;

/** What today still allows in these decks. A card counts against its deck's parents too, as far as they are among them. */
export class Allowances {
  /** Of SRS_NEW_PER_DAY. */
  newOverall: number;
  private readonly chains = new Map<number, Record<Kind, number>[]>();

  private constructor(
    session: Session,
    /** Parents before their children. */
    readonly decks: StoredDeck[],
    studied: Studied[],
    day: number,
  ) {
    const idOf = new Map(decks.map(({ id, name }) => [name, id]));
    for (const deck of decks) {
      const left = limitsOf(session, deck, day);
      for (const done of studied.filter(({ did }) => did !== null && isWithin(deckOf(session, did), deck))) {
        left.new -= done.new;
        left.review -= done.review;
      }
      this.chains.set(deck.id, [
        ...(this.chains.get(idOf.get(parentName(deck.name) ?? '') ?? 0) ?? []),
        left,
      ]);
    }
    this.newOverall = Math.max(
      0,
      (session.options.storeNewPerDay ?? Infinity) - sumBy(studied, (done) => done.new),
    );
  }

  static async today(session: Session, decks: StoredDeck[]): Promise<Allowances> {
    const studied = await session.rows<Studied>(sql`
      select did, count(*) filter (where l.type = ${LOG_TYPE.learning} and "lastIvl" = 0) as new,
        count(*) filter (where l.type = ${LOG_TYPE.review}) as review
      from ankimcp_log l left join ankimcp_cards c on c.id = cid
      where l.id >= ${session.dayStart(0)} and l.id < ${session.dayStart(1)} and ease > 0 group by did`);
    return new Allowances(session, decks, studied, session.today);
  }

  static tomorrow(session: Session, decks: StoredDeck[]): Allowances {
    return new Allowances(session, decks, [], session.today + 1);
  }

  roomIn(deck: number, kind: Kind): number {
    const limits = this.chains.get(deck)?.map((left) => left[kind]) ?? [0];
    return Math.max(0, Math.min(...limits, kind === 'new' ? this.newOverall : Infinity));
  }

  /** Uses up room for as many of the cards as fit, and gives their number. */
  take(deck: number, kind: Kind, cards: number): number {
    const taken = Math.min(cards, this.roomIn(deck, kind));
    for (const left of this.chains.get(deck) ?? []) left[kind] -= taken;
    if (kind === 'new') this.newOverall -= taken;
    return taken;
  }

  /** What the decks' own limits let through of each one's cards and its subdecks'. */
  offered(waiting: Map<number, Counts>): Map<number, Counts> {
    const totals = new Map(
      this.decks.map(({ name }): [string, Counts] => [name, { new: 0, learning: 0, review: 0 }]),
    );
    const offers = this.decks.toReversed().map(({ id, name }): [number, Counts] => {
      const [total, parent] = [totals.get(name) as Counts, totals.get(parentName(name) ?? '')];
      const limits = { ...this.chains.get(id)?.at(-1), learning: Infinity } as Counts;
      for (const kind of ['new', 'learning', 'review'] as const) {
        total[kind] = clamp(total[kind] + (waiting.get(id)?.[kind] ?? 0), 0, Math.max(0, limits[kind]));
        if (parent) parent[kind] += total[kind];
      }
      return [id, total];
    });
    return new Map(offers);
  }
}

type Studied = Record<Kind, number> & { did: number | null };

/** That day's own limit comes before the deck's, and that before the preset's. */
function limitsOf(session: Session, { own, preset }: StoredDeck, day: number): Record<Kind, number> {
  const options = presetOf(session, preset);
  const inForce = (forADay: OwnSettings['newLimitToday'], usual: number): number => {
    const limit = forADay?.today === day ? forADay.limit : usual;
    return limit >= NO_LIMIT ? Infinity : limit;
  };
  return {
    new: inForce(own.newLimitToday, own.newLimit ?? options.new.perDay),
    review: inForce(own.reviewLimitToday, own.reviewLimit ?? options.rev.perDay),
  };
}

/** Each deck's own cards that are due or new, whatever its limits. `until` is for learning cards, in seconds. */
export async function countWaiting(
  session: Session,
  decks: Deck[],
  until: number,
): Promise<Map<number, Counts>> {
  const cards = (queue: number): RawBuilder<unknown> =>
    sql`select count(*) from ankimcp_cards where did = deck.id and queue = ${sql.lit(queue)}`;
  const rows = await session.rows<Counts & { id: number }>(sql`
    select id, (${cards(QUEUE.new)}) as new, (${cards(QUEUE.learning)} and due <= ${until}) as learning,
      (${cards(QUEUE.review)} and due <= ${session.today}) as review
    from ankimcp_catalogue deck where kind = 'decks' and ${session.among(
      'id',
      decks.map(({ id }) => id),
    )}`);
  return new Map(rows.map((row) => [row.id, row]));
}

interface Wanted {
  /** So many of each kind are enough. */
  most: number;
  /** For learning cards, in seconds. */
  until: number;
  /** On the card `c`. */
  only?: Expression<SqlBool>;
}

/** The start of today's queue. It uses up the allowances. */
export async function gather(
  session: Session,
  room: Allowances,
  wanted: Wanted,
): Promise<Record<keyof Counts, Queued[]>> {
  const { only = sql.lit(true), until } = wanted;
  const most = Math.ceil(wanted.most / WINDOW) * WINDOW;
  const first = (queue: number, condition: Expression<unknown>, limit: number): Promise<Queued[]> =>
    session.rows(sql`select id, did, ord, due from ankimcp_cards c
      where queue = ${sql.lit(queue)} and ${condition} and ${only} order by due, id limit ${limit}`);
  // Put plainly, this would have both databases go deck by deck, and then sort every card that is due.
  const inDecks = (decks: Deck[]): Expression<SqlBool> =>
    sql`nullif(${session.among(
      'did',
      decks.map(({ id }) => id),
    )}, false) is not null`;

  const learning = await first(QUEUE.learning, sql`due <= ${until} and ${inDecks(room.decks)}`, most);

  const review: Queued[] = [];
  for (let last: Queued | undefined; review.length < most;) {
    const open = inDecks(room.decks.filter(({ id }) => room.roomIn(id, 'review') > 0));
    const after = last ? sql`(due, id) > (${last.due}, ${last.id})` : sql.lit(true);
    const page = await first(QUEUE.review, sql`due <= ${session.today} and ${after} and ${open}`, most);
    for (const card of page) if (review.length < most && room.take(card.did, 'review', 1)) review.push(card);
    if (page.length < most) break;
    last = page.at(-1);
  }

  let fresh: Queued[] = [];
  for (const { id } of room.decks) {
    const limit = Math.min(room.roomIn(id, 'new'), most - fresh.length);
    const cards = limit > 0 ? await first(QUEUE.new, sql`did = ${id}`, limit) : [];
    room.take(id, 'new', cards.length);
    fresh = fresh.concat(cards);
  }
  return { learning, review: siblingsApart(review), new: siblingsApart(fresh) };
}

const siblingsApart = (cards: Queued[]): Queued[] =>
  chunk(cards, WINDOW).flatMap((some) => some.sort((a, b) => a.ord - b.ord));
