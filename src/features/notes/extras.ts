import { mapValues } from 'es-toolkit';
import escapeHtml from 'escape-html';
import { z } from 'zod';
import type { NoteType } from '../../collection';
import { replaceSpeech, speechIn, speechMarkup } from '../../content/speech';
import { fieldText } from '../../content/text';
import { nonBlank } from '../../toolkit';
import type { MediaSource } from '../media';
import { requireField } from '../note-types';
import type { Fields } from './note-checks';

// Sound, pictures and speech that a call appends to a note's fields.

const attachment = z.object({
  url: nonBlank.optional(),
  path: nonBlank.optional(),
  filename: nonBlank,
  fields: z.array(z.string()).min(1),
});
const attachments = z
  .array(attachment)
  .refine(({ length }) => length <= 20, 'it may hold 20 files')
  .optional();

const language = z
  .string()
  .refine((text) => /^[a-z]{2,3}([_-]\w{2,8})*$/i.test(text), 'it must be a language such as es_ES');
export const speak = z.object({ field: z.string(), lang: language }).optional();

export const extrasInput = { audio: attachments, picture: attachments, speak };
export type Extras = z.output<z.ZodObject<typeof extrasInput>>;

const MARKUP = {
  picture: (name: string): string => `<img src="${escapeHtml(name)}">`,
  audio: (name: string): string => `[sound:${name}]`,
};
/** Unseen and unspoken. Like `<wbr>`, it keeps a `::` in a gap from starting a hint. */
const WORD_JOINER = '\u2060';

export async function withExtras(
  given: Fields,
  extras: Extras,
  type: NoteType,
  nameOf: (source: MediaSource) => Promise<string>,
): Promise<Fields> {
  const result = { ...given };
  if (extras.speak) {
    const name = requireField(type, extras.speak.field);
    result[name] = spoken(result[name] ?? '', extras.speak.lang);
  }
  for (const kind of ['picture', 'audio'] as const) {
    for (const { fields: names, ...source } of extras[kind] ?? []) {
      const targets = new Set(names.map((name) => requireField(type, name)));
      const markup = MARKUP[kind](await nameOf(source));
      for (const name of targets)
        if (!result[name]?.includes(markup)) result[name] = (result[name] ?? '') + markup;
    }
  }
  return result;
}

/** The edited fields. Speech that read a field's old text reads its new text. */
export function withFreshSpeech(edited: Fields, before: Fields): Fields {
  return mapValues(edited, (html, name) => {
    const old = before[name] ?? '';
    const [speech] = speechIn(old);
    const isCopy = speech && html.includes(speech.markup) && spoken(old, speech.language) === old;
    return isCopy ? spoken(html, speech.language) : html;
  });
}

/** Anki shows a play button in the place of what it speaks, so the text is repeated. A gap stays a gap in it. */
function spoken(html: string, lang: string): string {
  const shown = replaceSpeech(html, ({ markup, isClosed }) => (isClosed ? '' : markup));
  const text = fieldText(
    shown.replace(/<img\b[^>]*>|\[sound:.*?\]/gi, '').replaceAll('<wbr>', WORD_JOINER),
  ).replace(/\s+/g, ' ');
  if (!text) return shown;
  const speech = speechMarkup(lang.replaceAll('-', '_'), escapeHtml(text));
  return html.includes(speech) ? html : shown + speech;
}
