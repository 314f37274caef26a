// Anki's markup for text to be spoken: [anki:tts lang=es_ES]hola[/anki:tts]

const MARKUP = /\[anki:tts\b([^\][]*)\](.*?)(\[\/anki:tts\]|$)/gs;

export interface Speech {
  /** The whole of it, with both tags. */
  markup: string;
  language?: string;
  html: string;
  /** Anki shows an unclosed one as it was typed. */
  isClosed: boolean;
}

export const speechMarkup = (language: string, html: string): string =>
  `[anki:tts lang=${language}]${html}[/anki:tts]`;

export const hasSpeech = (text: string): boolean => text.search(MARKUP) >= 0;

export function replaceSpeech(text: string, replace: (speech: Speech) => string): string {
  return text.replace(MARKUP, (markup, options: string, html: string, end: string) =>
    replace({ markup, language: /\blang=([\w-]+)/.exec(options)?.[1], html, isClosed: end !== '' }),
  );
}

/** What Anki would speak. */
export function speechIn(text: string): (Speech & { language: string })[] {
  const found: (Speech & { language: string })[] = [];
  replaceSpeech(text, ({ language, ...speech }) => {
    if (language && speech.isClosed) found.push({ ...speech, language });
    return '';
  });
  return found;
}
