import { replaceGaps } from './cloze';
import { fieldText, PLAY_MARKER, type RenderedCard } from './text';

/** Stands before text that Anki would speak, where a file name would otherwise be. */
export const SPEECH = 'speech: ';

const SOUND_OR_SPEECH = /\[sound:([^\]]+)\]|\[anki:tts[^\]]*\]([\s\S]*?)\[\/anki:tts\]/g;

/**
 * The file or speech behind each play marker of one side. Anki's rendering drops the names, so they are
 * found by filling in the side's template. Empty if that does not account for exactly the markers there are.
 */
export function soundsOf(card: RenderedCard, side: 'q' | 'a', template: string): string[] {
  const markers = [...(side === 'q' ? card.question : card.answer).matchAll(PLAY_MARKER)];
  const numbers = new Set(markers.filter((marker) => marker[1] === side).map((marker) => marker[2]));
  const sounds = [...fillIn(template, card, side).matchAll(SOUND_OR_SPEECH)].map(([, file, speech = '']) =>
    file ? fieldText(file) : SPEECH + fieldText(speech),
  );
  return sounds.length === numbers.size ? sounds : [];
}

function fillIn(template: string, card: RenderedCard, side: 'q' | 'a'): string {
  const isFilled = (name: string): boolean =>
    name === `c${card.ord + 1}` ||
    /\S/.test((card.fields[name]?.value ?? '').replace(/<\/?(br|div) ?\/?>/g, ''));
  const sections: boolean[] = [];
  let html = '';
  for (const [index, token] of template.split(/\{\{(.*?)\}\}/).entries()) {
    const tag = index % 2 === 1 ? token.trim() : undefined;
    if (tag?.startsWith('#')) sections.push(isFilled(tag.slice(1).trim()));
    else if (tag?.startsWith('^')) sections.push(!isFilled(tag.slice(1).trim()));
    else if (tag?.startsWith('/')) sections.pop();
    else if (sections.every(Boolean)) html += tag === undefined ? token : replacement(tag, card, side);
  }
  return html;
}

function replacement(tag: string, card: RenderedCard, side: 'q' | 'a'): string {
  const filters = tag.split(':');
  let value = card.fields[filters.pop() ?? '']?.value ?? '';
  if (filters.includes('type')) return '';
  if (filters.some((filter) => filter.startsWith('cloze'))) {
    value = replaceGaps(value, ({ numbers, text }) =>
      side === 'q' && numbers.includes(card.ord + 1) ? '[...]' : text,
    );
  }
  return filters.some((filter) => filter.startsWith('tts ')) ? `[anki:tts]${value}[/anki:tts]` : value;
}
