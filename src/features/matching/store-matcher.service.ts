import { Injectable } from '@nestjs/common';
import { DAY_MS } from '../../anki';
import { mapYielding } from '../../event-loop';
import { CoverageIndex } from '../../content/coverage-index';
import { markedIn } from '../../content/headwords';
import { wordsOf } from '../../content/word-forms';
import { quote } from '../../toolkit';
import { type Card, CardStore, phaseOf, scheduleOf } from '../store';
import type { Matcher, Standing } from './matcher';

/** A larger store is not held in memory. Its own index gives so many cards for each text. */
const MAX_HELD = 100_000;
const SHORTLIST = 50;

@Injectable()
export class StoreMatcher implements Matcher {
  private readonly index = new CoverageIndex();

  constructor(private readonly store: CardStore) {}

  /** Other programs may share the store, so its text is read each time. Only what changed is indexed again. */
  async match(texts: string[], q: string | undefined): ReturnType<Matcher['match']> {
    const cards = await this.cardsFor(texts);
    await this.index.mirror(
      new Map(
        cards.map(({ card_id, front, back }) => [
          card_id,
          { question: front, answer: back, marked: markedIn(`${front}\n${back}`) },
        ]),
      ),
    );
    const wanted = q ? new Set(await this.store.ids({ q })) : undefined;
    return {
      matches: await mapYielding(texts, (text) =>
        this.index.covering(text, wanted && ((id) => wanted.has(id))),
      ),
      message: wanted?.size === 0 ? `No card in the built-in store contains ${quote(q)}.` : undefined,
    };
  }

  async standings(ids: number[]): Promise<Map<number, Standing>> {
    return new Map((await this.store.get(ids)).map((card) => [card.card_id, standingOf(card)]));
  }

  private async cardsFor(texts: string[]): ReturnType<CardStore['texts']> {
    if ((await this.store.count({})) <= MAX_HELD) return this.store.texts();
    const cards = [];
    for (const text of texts) cards.push(...(await this.store.sharingWords(wordsOf(text), SHORTLIST)));
    return cards;
  }
}

function standingOf(card: Card): Standing {
  if (card.suspended) return 'suspended';
  const schedule = scheduleOf(card);
  const phase = phaseOf(schedule);
  if (phase === 'new') return 'new';
  return phase === 'review' && Date.now() - Date.parse(schedule.due) < DAY_MS ? 'known' : 'fading';
}
