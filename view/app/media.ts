import type { Source } from '../../src/features/views/protocol';
import type { Sound } from '../../src/features/views/protocol';
import { messageOf } from '../../src/errors';
import type { MediaFile } from '../card/messages';
import { ask } from './client';

const MAX_FILES = 500;

/** Fetches the files of the card on show, and plays its sounds. */
class Media {
  private readonly files = new Map<string, Promise<MediaFile>>();
  private playing = new AbortController();

  private source: Source = 'anki';

  /** For drafts, whose files are not in the collection yet. */
  proposal?: Record<string, unknown>;
  /** Files that the user has brought to the editor, by their names. */
  private readonly brought = new Map<string, () => Promise<MediaFile>>();

  provide(name: string, load: () => Promise<MediaFile>): void {
    this.brought.set(name, load);
  }

  /** Two collections may each have a file of one name. */
  use(source: Source): void {
    if (source !== this.source) this.files.clear();
    this.source = source;
  }

  load(name: string): Promise<MediaFile> {
    if (!this.files.has(name) && this.files.size >= MAX_FILES) {
      return Promise.resolve({ problem: `Only ${MAX_FILES} files are loaded for one card.` });
    }
    const file = this.files.get(name) ?? this.brought.get(name)?.() ?? this.download(name);
    this.files.set(name, file);
    return file;
  }

  /** Keeps only the files that all cards of a note type share, whose names Anki starts with `_`. */
  forgetCard(): void {
    this.stop();
    for (const name of this.files.keys()) if (!name.startsWith('_')) this.files.delete(name);
  }

  /** Plays the sounds in turn, in place of any that are playing. Returns what went wrong with any of them. */
  async play(sounds: Sound[]): Promise<string[]> {
    this.stop();
    const { signal } = this.playing;
    const problems: string[] = [];
    for (const sound of sounds) {
      const problem = await ('file' in sound ? this.playFile(sound.file, signal) : speak(sound, signal));
      if (signal.aborted) return [];
      if (problem) problems.push(problem);
    }
    return problems;
  }

  stop(): void {
    this.playing.abort();
    this.playing = new AbortController();
  }

  private async download(name: string): Promise<MediaFile> {
    try {
      const { source, proposal } = this;
      let piece = await ask('media', { source, proposal, name, offset: 0 });
      let { data } = piece;
      while (piece.next) {
        piece = await ask('media', { source, proposal, name, offset: piece.next });
        data += piece.data;
      }
      return { mimeType: piece.mimeType, data };
    } catch (error) {
      this.files.delete(name);
      return { problem: messageOf(error) };
    }
  }

  private async playFile(name: string, signal: AbortSignal): Promise<string | undefined> {
    const file = await this.load(name);
    if ('problem' in file) return file.problem;
    if (signal.aborted) return undefined;
    const audio = new Audio(`data:${file.mimeType};base64,${file.data}`);
    signal.addEventListener('abort', () => audio.pause());
    return new Promise((resolve) => {
      const failed = (): void => resolve(`The sound "${name}" cannot be played here.`);
      audio.onended = audio.onpause = () => resolve(undefined);
      audio.onerror = failed;
      // A browser may hold back sound until the play button itself is pressed.
      audio
        .play()
        .catch((error: Error) => (error.name === 'NotAllowedError' ? resolve(undefined) : failed()));
    });
  }
}

export const media = new Media();

/** Only with a voice on this device: the others would send the card's text to their maker. */
async function speak(
  { speech, language = '' }: Extract<Sound, { speech: string }>,
  signal: AbortSignal,
): Promise<string | undefined> {
  const voices = (await installedVoices()).filter(({ localService }) => localService);
  const speaking = (tag: string): SpeechSynthesisVoice | undefined =>
    voices.find(({ lang }) => lang.replace('_', '-').startsWith(tag));
  const voice = speaking(language.replace('_', '-')) ?? speaking(language.slice(0, 2));
  if (!voice) return 'This device has no voice to read this card aloud.';
  if (signal.aborted) return undefined;

  signal.addEventListener('abort', () => speechSynthesis.cancel());
  return new Promise((resolve) => {
    const utterance = Object.assign(new SpeechSynthesisUtterance(speech), { voice, lang: voice.lang });
    utterance.onend = utterance.onerror = () => resolve(undefined);
    speechSynthesis.speak(utterance);
  });
}

async function installedVoices(): Promise<SpeechSynthesisVoice[]> {
  if (!('speechSynthesis' in window)) return [];
  if (speechSynthesis.getVoices().length === 0) {
    // The list fills some time after it is first asked for, or never.
    await new Promise((resolve) => {
      speechSynthesis.addEventListener('voiceschanged', resolve, { once: true });
      setTimeout(resolve, 1000);
    });
  }
  return speechSynthesis.getVoices();
}
