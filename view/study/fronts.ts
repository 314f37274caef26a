import escapeHtml from 'escape-html';
import type { Side } from '../../src/features/views/protocol';
import type { Front } from './record';

const FORMULA = /(\\\([^]*?\\\)|\\\[[^]*?\\\])/;

/** Questions as a list that a person can read, with their emphasis, formulas and pictures. */
export function listOf(fronts: Front[]): Side {
  const items = fronts.map((front) => `<li>${markupOf(front)}</li>`);
  const html = `<ul class="fronts">${items.join('')}</ul>`;
  return { html, text: '', pictures: [], sounds: [], surroundings: { html: {}, body: {}, qa: {} } };
}

function markupOf({ text, pictures }: Front): string {
  const left = [...pictures];
  const picture = (): string => {
    const src = left.shift();
    return src ? `<img src="${escapeHtml(src)}" alt="">` : '🖼️';
  };
  const prose = (part: string): string =>
    part
      .replace(/\*\*(.+?)\*\*/g, '<b>$1</b>')
      .replace(/\*(\S(?:.*?\S)?)\*/g, '<i>$1</i>')
      .replace(/~~(.+?)~~/g, '<s>$1</s>')
      .replace(/&lt;(\/?u)&gt;/g, '<$1>')
      .replace(/\[(audio|video)\]/g, '🔊')
      .replace(/\[(type the answer|what is under the red mask\?|(hint|folded|label): [^\]]*)\]/g, '')
      .replace(/\[image\]/g, picture);
  return escapeHtml(text)
    .split(FORMULA)
    .map((part, index) => (index % 2 === 1 ? part : prose(part)))
    .join('');
}
