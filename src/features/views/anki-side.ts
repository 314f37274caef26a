import escapeHtml from 'escape-html';
import type { CardInfo } from '../../anki';
import { occlusionOf } from '../../content/occlusion';
import { backOf, frontOf, PLAY_MARKER } from '../../content/text';
import { compareTyped, expectedAnswer, TYPE_IN_MARKER } from '../../content/typed-answer';
import type { Side, Sound } from './protocol';

// Finishes Anki's rendering of a card as its reviewer would: play buttons, the type-in box and its result.

type SoundNames = Record<'q' | 'a', string[]>;

const SPEECH = /^speech ?(\S*): ([^]*)/;
const VIDEO = /\.(mp4|m4v|mov|webm|ogv)$/i;
const DRAWN = /<(svg|video|audio|canvas)\b/i;
const TYPE_IN_BOX =
  '<input id="typeans" dir="auto" aria-label="Your answer" autocomplete="off" autocapitalize="off" spellcheck="false">';
const TYPED_CLASSES = { good: 'typeGood', bad: 'typeBad', missed: 'typeMissed' };

export function questionSide(card: CardInfo, sounds: SoundNames): Side {
  // Anki keeps each gap's answer in an attribute, for scripts.
  const html = card.question
    .replace(/ data-cloze="[^"]*"/g, '')
    .replace(TYPE_IN_MARKER, expectedAnswer(card) ? TYPE_IN_BOX : '');
  return finish(card, html, frontOf(card), { q: sounds.q, a: [] });
}

export function answerSide(card: CardInfo, sounds: SoundNames, typed: string): Side {
  const html = card.answer.replace(TYPE_IN_MARKER, () => typedResult(card, typed));
  const repeatedSounds = sounds.q.filter((name) => !VIDEO.test(name)).length;
  return { ...finish(card, html, backOf(card), sounds), repeatedSounds };
}

function finish(card: CardInfo, html: string, seen: ReturnType<typeof frontOf>, sounds: SoundNames): Side {
  const audible = [...sounds.q, ...sounds.a].filter((name) => !VIDEO.test(name));
  const playable = html.replace(PLAY_MARKER, (_, side: 'q' | 'a', place: string) => {
    const name = sounds[side][Number(place)];
    if (name === undefined) return note('This sound can be played only in Anki.');
    if (VIDEO.test(name)) return `<video controls src="${escapeHtml(name)}"></video>`;
    return `<button class="replay-button" data-sound="${audible.indexOf(name)}" aria-label="Play sound"></button>`;
  });
  const occlusion = occlusionOf(html);
  const isBlank = !seen.text && seen.pictures.length === 0 && !DRAWN.test(html);
  return {
    html: isBlank
      ? note('This side is blank, or is drawn by a script that only Anki runs.') + playable
      : playable,
    text: seen.text,
    classes: `card card${card.ord + 1}`,
    sounds: audible.map(soundOf),
    occlusion,
    scripted: !occlusion && /<script\b/i.test(html),
  };
}

function soundOf(name: string): Sound {
  const [, language, speech] = SPEECH.exec(name) ?? [];
  return speech === undefined ? { file: name } : { speech, language };
}

/** What was typed above what was expected, each with its differences marked. */
function typedResult(card: CardInfo, typed: string): string {
  const expected = expectedAnswer(card);
  if (!expected) return '';
  const { correct, parts } = compareTyped(expected, typed);
  const lineWithout = (omitted: 'bad' | 'missed'): string =>
    parts
      .filter(({ kind }) => kind !== omitted)
      .map(({ kind, text }) => `<span class="${TYPED_CLASSES[kind]}">${escapeHtml(text)}</span>`)
      .join('');

  const lines = correct ? [lineWithout('bad')] : [lineWithout('missed'), lineWithout('bad')];
  const shown = typed ? lines.join('<br><span id="typearrow">&darr;</span><br>') : escapeHtml(expected.text);
  return `<div><code id="typeans" dir="auto">${shown}</code></div>`;
}

function note(text: string): string {
  return `<span class="view-note">${text}</span>`;
}
