import escapeHtml from 'escape-html';
import { unlessTooIntricate, watchedIfLong } from '../watchdog';
import { withoutLatexTags } from './latex';
import { overlayOf } from './occlusion-overlay';
import { expectedAnswer, TYPE_IN_MARKER, type TypeInCard } from './typed-answer';

// What Anki's reviewer does to a rendered card before it shows it.

/** Where Anki shows a play button: the side (`q` or `a`) and the sound's place on that side. */
export const PLAY_MARKER = /\[anki:play:([qa]):(\d+)\]/g;

const TYPE_IN_BOX =
  '<input id="typeans" dir="auto" aria-label="Your answer" autocomplete="off" autocapitalize="off" spellcheck="false">';
// Templates style these elements by Anki's names for them.
const PLAY_BUTTON =
  '<a class="replay-button soundLink" data-play="$1:$2" role="button" tabindex="0" aria-label="Play sound">' +
  '<svg class="playImage" viewBox="0 0 40 40"><circle cx="20" cy="20" r="18"/><path d="M15 11l15 9-15 9z"/></svg></a>';
const LATEX_NOTICE = /LaTeX image generation is disabled in the preferences\.$/;
const OCCLUSION_SCRIPT =
  /<script>\s*try \{\s*anki\.(imageOcclusion\.setup|setupImageCloze)\(\);[^]*?(?:<\/script>|$)/;
/** Anki translates these messages, but not the address of their help. */
const EMPTY_CARD_HELP = /errors\.html#(front-of-card-is-blank|no-cloze-filter-on-cloze-note-type)/;
const PLATFORM_CLASSES: Record<string, string> = { win32: 'isWin', darwin: 'isMac' };

export type SideName = 'question' | 'answer';

/** A card as Anki rendered it. Each side opens with the note type's `<style>`. */
export interface RenderedCard extends TypeInCard {
  answer: string;
}

/** One side with its play buttons, and its type-in box or the answer that the box expected. */
export function reviewerHtml(card: RenderedCard, side: SideName): string {
  const typeIn = (_marker: string, _filter: string, field: string): string => {
    const expected = expectedAnswer(card);
    // Anki leaves the box out when its field has nothing to type.
    if (side === 'question') return expected || !card.fields[field] ? TYPE_IN_BOX : '';
    return expected ? ` <code id="typeans">${escapeHtml(expected.text)}</code> ` : '';
  };
  return withoutLatexTags(card[side])
    .replace(OCCLUSION_SCRIPT, '')
    .replace(LATEX_NOTICE, '')
    .replace(PLAY_MARKER, PLAY_BUTTON)
    .replace(TYPE_IN_MARKER, typeIn);
}

export function bodyClasses({ ord }: RenderedCard): string {
  return `card card${ord + 1} ${PLATFORM_CLASSES[process.platform] ?? 'isLin'}`;
}

/** Whether some script runs as the side appears. Those of image occlusion do not count: we draw its masks. */
export function hasScripts(card: RenderedCard, side: SideName): boolean {
  if (hasOverlay(card[side])) return false;
  return /<script\b|<[^<>]*\son(load|error)\s*=/i.test(card[side].replace(OCCLUSION_SCRIPT, ''));
}

/** Whether a click runs code, other than that of Anki's own hints and masks. */
export function hasHandlers({ question, answer }: RenderedCard): boolean {
  const html = (question + answer).replace(/<a class=hint\b[^<>]*>/g, '');
  return !hasOverlay(html) && /<[^<>]*\sonclick\s*=/i.test(html);
}

function hasOverlay(html: string): boolean {
  const find = (): unknown => watchedIfLong(html, () => overlayOf(html));
  return html.includes('io-overlay') && unlessTooIntricate(find) !== undefined;
}

/** Whether the note no longer gives this card a question. */
export function isEmptyCard({ question }: RenderedCard): boolean {
  return EMPTY_CARD_HELP.test(question);
}
