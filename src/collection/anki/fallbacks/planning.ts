import { chunk } from 'es-toolkit';
import { CARD_TYPE, type CardInfo } from '../../actions/cards';
import { type CardState, LOG_TYPE, type LoggedAnswer } from '../../actions/planning';
import type { Review } from '../../actions/statistics';
import { dayOf, dayStart } from '../../days';
import { eachNoteMatching, setCardValues } from '../../lookup';
import { allOf, cardIds, inDecks } from '../../search';
import type { Anki, Fallbacks } from '../actions/vocabulary';
import { valuesByCard } from './statistics';

// `cardsInfo` renders each card, which for a shared deck's templates is 200 KB. So searches tell what they can.

const DAYS: [number, number] = [-(2 ** 17), 2 ** 17];
const LOGS_PER_READ = 2000;
const CARDS_PER_READ = 200;
const RECENT_DAYS = 90;
const ACTIVE = '-is:new -is:suspended -is:buried';
const REVIEW = 'is:review -is:learn';

export const planningFallbacks: Fallbacks = {
  async schedulingFacts(anki) {
    const [dayNumber, rollover, studied, remembered, cannotSet] = await Promise.all([
      anki.call('dayNumber'),
      anki.call('rolloverHour'),
      matching(anki, ACTIVE),
      matching(anki, ACTIVE, 'prop:s>0'),
      anki.isRewrite(),
    ]);
    return {
      dayNumber,
      today: dayOf(Date.now(), rollover),
      dayEnd: dayStart(1, new Date(), rollover).getTime(),
      // Turning FSRS on or off gives or takes every card's memory.
      isFsrsOn: remembered.size > studied.size / 2,
      ...{ newIgnoresReviewLimit: false, limitsStartFromTop: false, canSetDueDays: !cannotSet },
    };
  },

  async cardStates(anki, { query, needsNotes }) {
    const studied = allOf(query, '-is:new -is:suspended');
    const [all, fresh, learning, buried, lent, homes, dues, intervals, eases] = await Promise.all([
      matching(anki, query, '-is:suspended'),
      matching(anki, 'is:new'),
      matching(anki, 'is:learn'),
      matching(anki, 'is:buried'),
      matching(anki, 'deck:filtered'),
      homeDeckIds(anki),
      valuesByCard(anki, allOf(query, ACTIVE), 'due', DAYS),
      valuesByCard(anki, studied, 'interval', [0, DAYS[1]]),
      valuesByCard(anki, studied, 'ease', [0, 2 ** 14]),
    ]);
    // A search by due date passes over buried cards.
    const hidden = await infosOf(anki, await matching(anki, query, REVIEW, 'is:buried -deck:filtered'));
    const today = hidden.length > 0 ? await anki.call('dayNumber') : null;
    for (const { cardId, due } of hidden) if (today !== null) dues.set(cardId, due - today);

    const notes = new Map<number, number>();
    for await (const { noteId, cards } of needsNotes ? eachNoteMatching(anki, studied) : [])
      for (const card of cards) notes.set(card, noteId);

    const stateOf = (id: number): CardState => ({
      id,
      note: notes.get(id) ?? id,
      deck: homes.get(id) ?? 0,
      phase: fresh.has(id) ? 'new' : learning.has(id) ? 'learning' : 'review',
      due: dues.get(id) ?? 0,
      interval: intervals.get(id) ?? 0,
      ease: eases.get(id) ?? 0,
      isBuried: buried.has(id),
      isLent: lent.has(id),
    });
    return [...all].sort((a, b) => a - b).map(stateOf);
  },

  async answersOfCards(anki, { cards }) {
    const pages: LoggedAnswer[][] = [];
    for (const some of chunk(cards, LOGS_PER_READ)) {
      const logs = Object.entries(await anki.call('getReviewsOfCards', { cards: some }));
      const rows = logs.flatMap(([card, log]) => log.map((row) => ({ ...row, card: Number(card) })));
      pages.push(rows.filter(isAnswerOrReset).sort((a, b) => a.card - b.card || a.id - b.id));
    }
    return pages.flat();
  },

  async recentAnswers(anki, { limit, query }) {
    const cards = [...(await matching(anki, query, `rated:${RECENT_DAYS}`))].slice(-limit);
    const answers = (await anki.call('answersOfCards', { cards })).filter(({ ease }) => ease > 0);
    return answers.sort((a, b) => b.id - a.id).slice(0, limit);
  },

  async dueDays(anki, { cards }) {
    const [existing, reviews, days, intervals, today] = await Promise.all([
      matching(anki, cardIds(cards)),
      matching(anki, cardIds(cards), REVIEW),
      valuesByCard(anki, allOf(cardIds(cards), REVIEW, ACTIVE), 'due', DAYS),
      valuesByCard(anki, cardIds(cards), 'interval', [0, DAYS[1]]),
      anki.call('dayNumber'),
    ]);
    const dues = new Map(today === null ? [] : [...days].map(([card, day]) => [card, today + day]));
    const unknown = [...reviews].filter((card) => !dues.has(card));
    const atHome = unknown.length > 0 ? await matching(anki, cardIds(unknown), '-deck:filtered') : [];
    for (const { cardId, type, due } of await infosOf(anki, atHome))
      if (type === CARD_TYPE.review) dues.set(cardId, due);
    return cards.map((card) =>
      existing.has(card) ? { due: dues.get(card) ?? null, interval: intervals.get(card) ?? 0 } : null,
    );
  },

  async setDueDays(anki, { moves }) {
    if (await anki.isRewrite())
      await anki.call('requireOwnActions', { job: 'Changing a due date and nothing else' });
    const cards = moves.map(([card]) => card);
    const [now, lent] = await Promise.all([anki.call('dueDays', { cards }), matching(anki, 'deck:filtered')]);
    const taken = await Promise.all(
      moves
        .filter(([, from], i) => now[i]?.due === from)
        .map(([card, , to, ivl]) =>
          setCardValues(anki, card, { [lent.has(card) ? 'odue' : 'due']: to, ...(ivl !== null && { ivl }) }),
        ),
    );
    return taken.filter(Boolean).length;
  },
};

async function matching(anki: Anki, ...terms: (string | undefined)[]): Promise<Set<number>> {
  return new Set(await anki.call('findCards', { query: allOf(...terms) }));
}

/** A search by deck id also finds the cards that the deck has lent out. */
async function homeDeckIds(anki: Anki): Promise<Map<number, number>> {
  const homes = (await anki.call('deckRecords')).filter(({ preset }) => preset !== null);
  const found = await Promise.all(homes.map((deck) => matching(anki, inDecks([deck]))));
  return new Map(homes.flatMap(({ id }, i) => [...(found[i] ?? [])].map((card) => [card, id] as const)));
}

async function infosOf(anki: Anki, ids: Iterable<number>): Promise<CardInfo[]> {
  const infos: CardInfo[] = [];
  for (const cards of chunk([...ids], CARDS_PER_READ)) {
    for (const card of await anki.call('cardsInfo', { cards }))
      if (card) infos.push({ ...card, question: '', answer: '', css: '' });
  }
  return infos;
}

function isAnswerOrReset({ ease, type, factor }: Review): boolean {
  return ease > 0 ? type !== LOG_TYPE.filtered || factor !== 0 : type === LOG_TYPE.manual && factor === 0;
}
