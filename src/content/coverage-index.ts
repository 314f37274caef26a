import { isEqual, memoize } from 'es-toolkit';
import { breathe } from '../breathe';
import {
  answerMatch,
  asSpoken,
  coverage,
  headwordMatch,
  type NoteWords,
  noteWordsOf,
  sidesOf,
  subjectOf,
} from './coverage';
import type { CardText } from './similarity';
import { closest, type Match, summaryOf } from './similarity-index';
import { kinship, rootOf, wordsOf } from './word-forms';

// A look-up reads the lists of its rarest words up to this many entries, and compares the best few in full.
const MAX_VISITED = 4000;
const MAX_COMPARED = 30;
const MAX_HEADWORDS = 4;
/** The card of a word itself goes before those that give it as a reading or a meaning. */
const LATER_SIDE = 0.95;
/** Rarity is judged as if there were at least so many notes, so that a small collection scores like a large one. */
const MIN_NOTES = 2000;

interface Entry extends NoteWords {
  id: number;
  card: CardText;
}

type Wanted = (id: number) => boolean;

/** Finds the notes that teach a point, or that have a given answer, without comparing it with all of them. */
export class CoverageIndex {
  private readonly entries = new Map<number, Entry>();
  private readonly byWord = new Map<string, Entry[]>();
  private readonly byRoot = new Map<string, string[]>();

  /** Makes it hold just these, reading only those that are new or changed. Tells whether any was. */
  async mirror(cards: Map<number, CardText>): Promise<boolean> {
    let hasChanged = false;
    for (const id of this.entries.keys()) if (!cards.has(id)) this.delete(id);
    for (const [id, card] of cards) {
      const known = this.entries.get(id)?.card;
      if (known === card || (known && isSameText(known, card))) continue;
      this.set(id, card);
      hasChanged = true;
      await breathe();
    }
    return hasChanged;
  }

  /** The best few, each with its score from `coverage`. */
  covering(text: string, isWanted: Wanted = () => true): Match[] {
    const all = wordsOf(text);
    const words = subjectOf(all);
    const weigh = memoize((word: string) => this.weightOf(this.byWord.get(word)?.length ?? 0));
    const scored = this.candidates(words, kinship, isWanted).map((entry) => {
      const sides = words.length <= MAX_HEADWORDS ? sidesOf(entry.card) : [];
      // A lone word is known by a card that asks for it, not by one that happens to use it.
      const asPoint = words.length > 1 ? coverage(words, entry, weigh) : 0;
      const asWord = sides.map((side, i) => headwordMatch(all, side) * (i === 0 ? 1 : LATER_SIDE));
      return { entry, score: Math.max(asPoint, ...asWord) };
    });
    return closest(scored).map(({ entry, score }) => ({ id: entry.id, text: summaryOf(entry.card), score }));
  }

  /** The notes with a field or gap that is about what someone said, with its score from `answerMatch`. */
  saying(said: string): Omit<Match, 'text'>[] {
    const words = wordsOf(said);
    return this.candidates(words, asSpoken, () => true).map(({ id, card }) => ({
      id,
      score: Math.max(...sidesOf(card).map((side) => answerMatch(words, side))),
    }));
  }

  private set(id: number, card: CardText): void {
    this.delete(id);
    const entry = { id, card, ...noteWordsOf(card) };
    this.entries.set(id, entry);
    for (const word of allWordsOf(entry)) {
      if (!this.byWord.has(word)) append(this.byRoot, rootOf(word), word);
      append(this.byWord, word, entry);
    }
  }

  private delete(id: number): void {
    const entry = this.entries.get(id);
    if (!entry) return;
    this.entries.delete(id);
    for (const word of allWordsOf(entry)) {
      const list = this.byWord.get(word) ?? [];
      list.splice(list.lastIndexOf(entry), 1);
    }
  }

  private weightOf(notesWithWord: number): number {
    return Math.log(1 + Math.max(this.entries.size, MIN_NOTES) / (notesWithWord + 2));
  }

  /** The notes with some form of a word, each with the credit of its closest. */
  private holdersOf(word: string, credit: typeof kinship): Map<Entry, number> {
    const holders = new Map<Entry, number>();
    for (const form of this.byRoot.get(rootOf(word)) ?? []) {
      const share = credit(word, form);
      if (share === 0) continue;
      for (const entry of this.byWord.get(form) ?? [])
        holders.set(entry, Math.max(share, holders.get(entry) ?? 0));
    }
    return holders;
  }

  private candidates(words: string[], credit: typeof kinship, isWanted: Wanted): Entry[] {
    const lists = words.map((word) => this.holdersOf(word, credit)).sort((a, b) => a.size - b.size);
    const shares = new Map<Entry, number>();
    let visited = 0;
    for (const list of lists) {
      if (visited > 0 && visited + list.size > MAX_VISITED) break;
      const weight = this.weightOf(list.size);
      for (const [entry, share] of list) {
        if (!isWanted(entry.id)) continue;
        shares.set(entry, (shares.get(entry) ?? 0) + share * weight);
        visited++;
      }
    }
    // Among equals the shortest is the likeliest to be about those words.
    return [...shares]
      .sort(([a, ofA], [b, ofB]) => ofB - ofA || a.question.length - b.question.length)
      .slice(0, MAX_COMPARED)
      .map(([entry]) => entry);
  }
}

function isSameText(a: CardText, b: CardText): boolean {
  return a.question === b.question && a.answer === b.answer && isEqual(a.others, b.others);
}

function allWordsOf({ question, answer, others }: NoteWords): Set<string> {
  return new Set([...question, ...answer, ...others]);
}

function append<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}
