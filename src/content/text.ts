import { readHtml, type Reading } from './html-reader';
import { occlusionOf } from './occlusion';
import { expectedAnswer, TYPE_IN_MARKER, type TypeInCard } from './typed-answer';

/** Where Anki shows a play button: the side (`q` or `a`) and the sound's place on that side. */
export const PLAY_MARKER = /\[anki:play:([qa]):(\d+)\]/g;

/** A card as Anki rendered it. Each side opens with the note type's `<style>`. */
export interface RenderedCard extends TypeInCard {
  answer: string;
}

export interface Side {
  text: string;
  /** The `src` of each visible picture. */
  pictures: string[];
}

/** A field's HTML as plain text. Pictures read `[image: name]`; sounds and cloze gaps stay as written. */
export function fieldText(html: string): string {
  const { aboveRule, text } = readHtml(html, { unfold: true, nameFiles: true });
  return joinLines(aboveRule, text);
}

/** What a person sees before turning the card over: no cloze answer, hint or file name. */
export function frontOf(card: RenderedCard): Side {
  const { aboveRule, text, pictures } = readSide(card, 'question', '[type the answer]');
  return { text: joinLines(aboveRule, text), pictures };
}

/** What a person sees afterwards, hints included, less the part that only repeats the front. */
export function backOf(card: RenderedCard): Side {
  const { aboveRule, text, pictures } = readSide(card, 'answer', expectedAnswer(card)?.text ?? '');
  // Many cloze templates reveal the gap above the rule, so that part cannot always go.
  const front = squeeze(frontOf(card).text);
  const isRepeat = aboveRule.split('\n').every((line) => front.includes(squeeze(line)));
  return { text: isRepeat && text ? text : joinLines(aboveRule, text), pictures };
}

/** Whether the question has a picture or a sound, or the answer has nothing else. */
export function needsEyesOrEars(card: RenderedCard): boolean {
  const media = /\[(image|audio|video)\]/g;
  const front = frontOf(card).text;
  const back = backOf(card).text;
  return front.search(media) >= 0 || (back !== '' && back.replace(media, '').trim() === '');
}

function readSide(card: RenderedCard, side: 'question' | 'answer', typeIn: string): Reading {
  const rewrite = (text: string): string =>
    text
      .replace(PLAY_MARKER, ' [audio] ')
      .replace(TYPE_IN_MARKER, () => ` ${typeIn} `)
      .replace(/[\u2068\u2069]/g, '');
  // Style sheets count on the classes that Anki puts around a card.
  const html = `<div class="card card${card.ord + 1}">${card[side]}</div>`;
  const reading = readHtml(html, { unfold: side === 'answer', rewrite });
  return { ...reading, text: joinLines(reading.text, ...occlusionLines(card, side)) };
}

/** No text on an occlusion card says what it asks, and its labels are not part of the picture file. */
function occlusionLines(card: RenderedCard, side: 'question' | 'answer'): string[] {
  const occlusion = occlusionOf(card[side]);
  if (!occlusion) return [];
  const task = side === 'question' ? '[what is under the red mask?]' : '[the answer is in the red outline]';
  return [...occlusion.labels.map(({ text }) => `[label: ${text}]`), task];
}

function joinLines(...parts: string[]): string {
  return parts.filter(Boolean).join('\n');
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, '');
}
