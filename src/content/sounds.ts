import { unlessTooIntricate, watched } from '../watchdog';
import { speechIn } from './speech';
import { soundsIn } from './template';
import { fieldText, PLAY_MARKER, type RenderedCard } from './text';

/**
 * The file or speech behind each play marker of one side. Anki's rendering drops the names, so they are
 * found by filling in the side's template. Empty if that does not account for exactly the markers there are.
 */
export function soundsOf(card: RenderedCard, side: 'question' | 'answer', template: string): string[] {
  const markers = [...card[side].matchAll(PLAY_MARKER)].filter((marker) => marker[1] === side.charAt(0));
  if (markers.length === 0) return [];
  const values = new Map(Object.entries(card.fields).map(([name, { value }]) => [name, value]));
  values.set(`c${card.ord + 1}`, '1');
  const sounds =
    unlessTooIntricate(() => watched(() => soundsIn(template, { values, ord: card.ord, side }))) ?? [];
  return sounds.length === new Set(markers.map((marker) => marker[2])).size ? sounds : [];
}

const SPEECH = /^speech ?(\S*): ([^]*)/;

export function isSpeech(sound: string): boolean {
  return SPEECH.test(sound);
}

/** The words and language of a sound that `soundsOf` gave, or the name of its file. */
export function partsOfSound(sound: string): { speech: string; language?: string } | { file: string } {
  const [, language, speech] = SPEECH.exec(sound) ?? [];
  return speech === undefined ? { file: sound } : { speech, language };
}

/** A question's text without its `[audio]` marks, if all that they do is to read that text aloud. */
export function withoutEcho(card: RenderedCard, question: string): string {
  const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
  const [shown, ...afterMarks] = question.split('[audio]');
  const rest = shown + afterMarks.join('');
  if (afterMarks.length === 0) return question;
  const findEchoes = (): unknown[] =>
    Object.values(card.fields)
      .flatMap(({ value }) => speechIn(value))
      .filter(({ html }) => lettersOf(rest).includes(lettersOf(fieldText(html))));
  const echoes = unlessTooIntricate(() => watched(findEchoes)) ?? [];
  return echoes.length >= afterMarks.length ? rest : question;
}
