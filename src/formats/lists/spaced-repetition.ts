/**
 * The cards of Obsidian's Spaced Repetition plugin, with its default separators. Obsidian_to_Anki's
 * `question::answer` and `question #flashcard` styles have the same shape.
 */

import { GAP_OPENING } from '../../content/cloze';
import { quote } from '../../wording';
import { BULLET, headingOf, isBlank, isHeading, isRule, type Line, placeOf, textOf } from './markdown-lines';
import { changeProse, proseOf } from './prose';
import type { Cards } from './types';
import { fromWiki, HASHTAG, hashtagsIn } from './wiki-syntax';

const REVERSED = 'Basic (and reversed card)';
const END_MARKER = '+++';
// The plugin's manual has it in the singular too.
const DECK_TAG = /^flashcards?(?:\/(.+))?$/i;
const LEADING_TAGS = new RegExp(`^\\s*(?:${HASHTAG}(?:\\s+|$))+`);
const CARD_TAG = new RegExp(`(?:^|\\s)#(?:flash)?card([-/]reverse)?((?:\\s+${HASHTAG}){0,50})\\s*$`);
const BLOCK_ID = /\s\^[a-z\d-]+$/i;
const HIGHLIGHT =
  /==(?=[^\s=])(?:(\d+|[ahs]+);;)?(.{1,1000}?)(?<=\S)==(?:\^\[([^\]\n]*)\])?(?:\[\^(\d+|[ahs]+)\])?/g;
const CURLY = /\{\{(?!c\d+::)(?:(\d+|[ahs]+)(?:::|;;))?([^{}]{1,1000}?)(?:(?:::|;;)([^{}]*))?\}\}/g;
// Obsidian hides what stands between two such lines, and the plugin still reads it.
const HIDING = '%%';

/** The deck and tags that a line of hashtags gives to the cards below it. */
interface Filing {
  deck?: string;
  tags: string[];
}

/** `#flashcards/a/b` names the deck `a::b`. A card can be in only one, so further ones stay tags. */
export function filingOf(tags: string[]): Filing {
  const deckTag = tags.find((tag) => DECK_TAG.exec(tag)?.[1]);
  return {
    deck: deckTag?.split('/').slice(1).join('::'),
    tags: tags.filter((tag) => tag !== deckTag && !/^flashcards?$/i.test(tag)),
  };
}

export const isDeckTag = (tag: string): boolean => DECK_TAG.test(tag);

/** @param standsAlone whether no question is above the line, which a bare `#flashcard` would end */
export function hasDeckTag({ text, isVerbatim }: Line, standsAlone = false): boolean {
  if (isVerbatim || !/#flashcard/i.test(text)) return false;
  if (CARD_TAG.test(text)) return standsAlone && text.startsWith('#flashcard');
  return hashtagsIn(proseOf(text)).some(isDeckTag);
}

/** Whether the line ends the question of a card with several lines. */
export function endsQuestion({ text, isVerbatim }: Line): boolean {
  return !isVerbatim && (/^\s*\?\??\s*$/.test(text) || CARD_TAG.test(text));
}

/** The sides of `question::answer`, or with three colons of a card that is asked both ways. */
export function sidesOf({ text, isVerbatim }: Line): [string, string, isReversed: boolean] | undefined {
  if (isVerbatim || !text.includes('::')) return undefined;
  const prose = proseOf(text).replace(/\{\{.{1,1000}?\}\}|==c\d+::/g, (gap) => 'x'.repeat(gap.length));
  const separator = prose.includes(':::') ? ':::' : '::';
  const at = prose.indexOf(separator);
  if (at === -1 || /^\s*:::/.test(text)) return undefined;
  return [text.slice(0, at), text.slice(at + separator.length), separator === ':::'];
}

export function readSpacedRepetition(lines: Line[]): Cards {
  const reader = new Reader(lines.findLast(({ text }) => text.trim() === END_MARKER)?.number ?? 0);
  lines.forEach((line) => reader.take(line));
  reader.close();
  return reader.cards;
}

class Reader {
  readonly cards: Cards = { entries: [], problems: [], settings: [] };
  private filing: Filing = { tags: [] };
  /** The paragraph so far, and where in it the question ends. */
  private open: Line[] = [];
  private divider = -1;
  private hasGap = false;

  /** Above an end marker, an answer or a text with gaps may have blank lines. */
  constructor(private readonly lastEndMarker: number) {}

  take(given: Line): void {
    const line = this.withoutLaterDeckTag(given);
    const isAnswering = this.divider !== -1;
    const awaitsAnswer = isAnswering && this.open.findLastIndex((each) => !isBlank(each)) === this.divider;
    const sides = awaitsAnswer ? undefined : sidesOf(line);
    const isTagLine = line.text.replace(LEADING_TAGS, '') === '';
    if (line.isVerbatim) {
      this.open.push(line);
    } else if (isBlank(line)) {
      const goesOn = (isAnswering || this.hasGap) && line.number < this.lastEndMarker;
      if (goesOn || (awaitsAnswer && this.followsTag())) this.open.push(line);
      else this.close();
    } else if ([END_MARKER, HIDING].includes(line.text.trim())) {
      this.close();
      this.cards.settings.push(line.number);
    } else if (isTagLine && hasDeckTag(line, this.open.length === 0)) {
      this.close();
      this.filing = filingOf(hashtagsIn(line.text));
      this.cards.settings.push(line.number);
    } else if (endsQuestion(line)) {
      if (isAnswering) this.closeAbove(line);
      else this.closeUpTo(this.open.findLastIndex((each) => isBlank(each) && !each.isVerbatim) + 1);
      if (this.divider === -1) this.divider = this.open.length;
      this.open.push(line);
    } else if (sides) {
      this.close();
      this.addPair([line], ...sides);
    } else {
      if (!isAnswering && (isHeading(line) || isRule(line) || (this.open[0] && isHeading(this.open[0]))))
        this.close();
      if (!isRule(line) || isAnswering) this.open.push(line);
      this.hasGap ||= line.number < this.lastEndMarker && withGaps(line.text).field !== line.text;
    }
  }

  close(): void {
    const { open: lines, divider } = this;
    [this.open, this.divider, this.hasGap] = [[], -1, false];
    const marker = lines[divider];
    if (!marker) return this.addCloze(lines);

    const answer = lines.slice(divider + 1);
    const second = answer.find(endsQuestion);
    if (second) {
      return this.fail(
        lines,
        `A second "?" stands on line ${second.number}. Put a blank line between cards.`,
      );
    }
    if (lines.length === 1 && !CARD_TAG.test(marker.text))
      return this.fail(
        lines,
        'A "?" must touch its question and its answer. Take out the blank lines around it.',
      );
    const [, reverse, tags = ''] = CARD_TAG.exec(marker.text) ?? [];
    const isReversed = marker.text.trim() === '??' || reverse !== undefined;
    const rest = { ...marker, text: marker.text.replace(CARD_TAG, '').replace(/^\s*\?+\s*$/, '') };
    const last = answer.findLastIndex((line) => !isBlank(line) && !isRule(line));
    this.addPair(
      lines,
      textOf([...lines.slice(0, divider), rest]),
      textOf(answer.slice(0, last + 1)),
      isReversed,
      hashtagsIn(tags),
    );
  }

  /** A deck's tag after other text, as in a heading, holds from that line on. */
  private withoutLaterDeckTag(line: Line): Line {
    if (!hasDeckTag(line) || LEADING_TAGS.test(line.text)) return line;
    if (isHeading(line)) this.close();
    this.filing = filingOf(hashtagsIn(proseOf(line.text)).filter(isDeckTag));
    return { ...line, text: changeProse(line.text, (prose) => prose.replace(/\s#flashcard\S*/gi, '')) };
  }

  /** A card may follow straight on an answer, if its question is surely one line: a heading, or tagged. */
  private closeAbove(marker: Line): void {
    const above = this.open.at(-1);
    if (CARD_TAG.test(marker.text)) return this.close();
    if (above && isHeading(above)) this.closeUpTo(this.open.length - 1);
  }

  /** Closes the first lines, and leaves the others open. */
  private closeUpTo(count: number): void {
    const rest = this.open.splice(count);
    this.close();
    this.open = rest;
  }

  /** Blank lines may stand between `#flashcard` and its answer, but not after `?`. */
  private followsTag(): boolean {
    return CARD_TAG.test(this.open[this.divider]?.text ?? '');
  }

  private addPair(
    lines: Line[],
    question: string,
    answer: string,
    isReversed: boolean,
    tags: string[] = [],
  ): void {
    const { text, filing } = this.withoutOwnTags(question);
    const fields = [bare(text), answer.trim().replace(BLOCK_ID, '')].map(fromWiki);
    if (!fields[0]) return this.fail(lines, `The answer ${quote(fields[1])} has no question before it.`);
    if (!fields[1]) return this.fail(lines, `The question ${quote(fields[0])} has no answer.`);
    this.cards.entries.push({
      ...placeOf(lines),
      deck: filing.deck,
      tags: [...filing.tags, ...tags],
      fields,
      noteType: isReversed ? REVERSED : undefined,
    });
  }

  /** A paragraph without a gap is no card. */
  private addCloze(lines: Line[]): void {
    if (lines.length === 0) return;
    const { text, filing } = this.withoutOwnTags(textOf(lines));
    const { field, overlaps } = withGaps(bare(text).replace(BLOCK_ID, ''));
    if (overlaps) {
      this.fail(
        lines,
        'Anki has no overlapping clozes. Number the gaps, in place of the letters a, h and s.',
      );
    } else if (GAP_OPENING.test(proseOf(field))) {
      this.cards.entries.push({ ...placeOf(lines), ...filing, fields: [fromWiki(field)] });
    }
  }

  /** A deck's tag at the start of a card is for that card alone, as is any line of tags there. */
  private withoutOwnTags(question: string): { text: string; filing: Filing } {
    const [leading = ''] = LEADING_TAGS.exec(question) ?? [];
    const tags = hashtagsIn(leading);
    if (tags.some(isDeckTag)) return { text: question.slice(leading.length), filing: filingOf(tags) };
    if (!leading.endsWith('\n')) return { text: question, filing: this.filing };
    return {
      text: question.slice(leading.length),
      filing: { ...this.filing, tags: [...this.filing.tags, ...tags] },
    };
  }

  private fail(lines: Line[], reason: string): void {
    this.cards.problems.push({ ...placeOf(lines), reason });
  }
}

/** A question of one line, without the bullet or the heading's marks that only place it in the file. */
function bare(question: string): string {
  const text = question.trim();
  if (text.includes('\n')) return text;
  return headingOf(text)?.title ?? text.replace(/^> /, '').replace(BULLET, '');
}

/** `==1;;gap;;hint==`, `==gap==^[hint][^1]` and `{{1;;gap;;hint}}` as Anki's gaps. Hint and number may be left out. */
function withGaps(text: string): { field: string; overlaps: boolean } {
  let [count, overlaps] = [0, false];
  const gap = (answer: string, hint?: string, number?: string): string => {
    overlaps ||= /\D/.test(number ?? '');
    // Obsidian_to_Anki's users write the number inside the highlight.
    if (/^c\d+::/.test(answer)) return `{{${answer}}}`;
    return `{{c${number ?? ++count}::${answer}${hint ? `::${hint}` : ''}}}`;
  };
  const field = changeProse(text, (prose) =>
    prose
      .replace(CURLY, (_, number: string | undefined, answer: string, hint?: string) =>
        gap(answer, hint, number),
      )
      .replace(
        HIGHLIGHT,
        (_, before: string | undefined, inner: string, footnote?: string, after?: string) => {
          const [answer = '', ...hint] = inner.split(';;');
          return gap(answer, footnote ?? hint.join(';;'), before ?? after);
        },
      ),
  );
  return { field, overlaps };
}
