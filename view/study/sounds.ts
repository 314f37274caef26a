import type { Side, Sound } from '../../src/features/views/protocol';
import { media } from '../app/media';
import { tell } from '../app/messages';
import { inPlainWords } from '../app/plain-words';
import type { Turn } from './record';

/** As a side appears. A chat that is merely reopened must stay silent. */
export function autoplay({ question, answer }: Turn): void {
  const { sounds, repeatedSounds } = (answer ?? question).side;
  if (document.hasFocus() && !question.soundOptions?.isQuiet) play(sounds.slice(repeatedSounds));
}

export function replay({ question, answer }: Turn): void {
  const { sounds, repeatedSounds } = (answer ?? question).side;
  play(question.soundOptions?.skipsQuestion ? sounds.slice(repeatedSounds) : sounds);
}

export function playMarked({ sounds }: Side, marker: string): void {
  const sound = sounds.find((each) => each.marker === marker);
  if (sound) play([sound]);
  else tell('This sound can be played only in Anki.');
}

function play(sounds: Sound[]): void {
  void media.play(sounds).then((problems) => tell(inPlainWords(problems.join(' '), '')));
}
