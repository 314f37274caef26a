import { createHash } from 'node:crypto';
import escapeHtml from 'escape-html';
import type { CardInfo, NoteType } from '../../collection';
import { occlusionOf } from '../../content/occlusion';
import {
  bodyClasses,
  isEmptyCard,
  type RenderedCard,
  reviewerHtml,
  type SideName,
} from '../../content/reviewer';
import { partsOfSound } from '../../content/sounds';
import { comparisonHtml, expectedAnswer } from '../../content/typed-answer';
import { unlessTooIntricate, watchedIfLong } from '../../watchdog';
import type { ReadSide } from '../card-text';
import type { Scripts, Side, Sound } from './protocol';

// Finishes a side for the view: its sounds, its videos and the result of its type-in box.

type SoundNames = Record<'q' | 'a', string[]>;

const VIDEO = /\.(mp4|m4v|mov|webm|ogv)$/i;
const PLAY_BUTTON = /<a\b[^<>]*\bdata-play="([qa]):(\d+)"[^]*?<\/a>/g;
const EXPECTED_ANSWER = /(<code id="typeans"[^<>]*>)[^]*?(?=<\/code>)/g;
const SCRIPT_IN_FIELD = /<(script|iframe)\b|<[^<>]*[\s/"']on\w+\s*=|javascript:/i;
const TOO_INTRICATE = 'This card is too intricate to show here. Study it in Anki, or suspend it.';

const note = (words: string): string => `<span class="view-note">${words}</span>`;

export function questionSide(card: RenderedCard, read: ReadSide, sounds: SoundNames): Side {
  return withinLimits(card, read, () => {
    // Anki keeps each gap's answer in an attribute, for scripts.
    const html = (read.drawn?.html ?? reviewerHtml(card, 'question')).replace(/ data-cloze="[^"]*"/g, '');
    return finish(card, html, read, { q: sounds.q, a: [] });
  });
}

export function answerSide(card: RenderedCard, read: ReadSide, sounds: SoundNames, typed: string): Side {
  return withinLimits(card, read, () => {
    const html = withTypedResult(card, read.drawn?.html ?? reviewerHtml(card, 'answer'), typed);
    const repeatedSounds = sounds.q.filter((name) => !VIDEO.test(name)).length;
    return { ...finish(card, html, read, sounds), repeatedSounds };
  });
}

/** A side for the frame in which its scripts run. */
export function scriptedHtml(card: CardInfo, side: SideName, sounds: SoundNames, typed = ''): string {
  return watchedIfLong(card[side], () =>
    withVideos(withTypedResult(card, reviewerHtml(card, side), typed), sounds),
  );
}

/** What stalls the server could stall the view too, so a note stands in for it. */
function withinLimits(card: RenderedCard, read: ReadSide, build: () => Side): Side {
  const html = card.question + card.answer + (read.drawn?.html ?? '');
  const side = read.unreadable ? undefined : unlessTooIntricate(() => watchedIfLong(html, build));
  return (
    side ??
    finish(card, note(TOO_INTRICATE), { text: TOO_INTRICATE, pictures: [], covered: [] }, { q: [], a: [] })
  );
}

export function scriptsOf(card: CardInfo, { name, templates, css }: NoteType): Scripts {
  const inFields = Object.values(card.fields).filter(({ value }) => SCRIPT_IN_FIELD.test(value));
  const code = JSON.stringify([name, templates.map(({ front, back }) => [front, back]), css, inFields]);
  return { noteType: name, fingerprint: createHash('sha256').update(code).digest('base64url') };
}

function finish(card: RenderedCard, html: string, read: ReadSide, sounds: SoundNames): Side {
  return {
    html: noteOn(card, read) + withVideos(html, sounds),
    text: read.text,
    pictures: read.pictures.map((src) => (src.startsWith('data:') ? '' : src)),
    surroundings: read.drawn?.surroundings ?? {
      html: { dir: 'ltr' },
      body: { class: bodyClasses(card) },
      qa: {},
    },
    sounds: [...soundsOn('q', sounds), ...soundsOn('a', sounds)],
    occlusion: occlusionOf(html),
    notice: read.doubt && `This card may not look as it does in Anki. ${read.doubt.cause}.`,
  };
}

function noteOn(card: RenderedCard, { text, doubt }: ReadSide): string {
  if (isEmptyCard(card))
    return note('This card is empty. Tools &gt; Empty Cards in Anki deletes such cards.');
  if (text) return '';
  return note(doubt ? 'This side is blank, or is drawn by a script.' : 'This side is blank.');
}

function soundsOn(side: 'q' | 'a', sounds: SoundNames): Sound[] {
  return sounds[side].flatMap((name, place) =>
    VIDEO.test(name) ? [] : { marker: `${side}:${place}`, ...partsOfSound(name) },
  );
}

function withVideos(html: string, sounds: SoundNames): string {
  return html.replace(PLAY_BUTTON, (button, side: 'q' | 'a', place: string) => {
    const name = sounds[side][Number(place)] ?? '';
    return VIDEO.test(name) ? `<video controls src="${escapeHtml(name)}"></video>` : button;
  });
}

function withTypedResult(card: RenderedCard, html: string, typed: string): string {
  const expected = expectedAnswer(card);
  return expected
    ? html.replace(EXPECTED_ANSWER, (_, tag: string) => tag + comparisonHtml(expected, typed))
    : html;
}
