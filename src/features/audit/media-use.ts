import { uniq } from 'es-toolkit';
import {
  type Collection,
  eachMediaFile,
  fieldEntries,
  type NoteInfo,
  type NoteType,
  sameName,
} from '../../collection';
import { MediaMentions, plainKey } from '../../content/media-mentions';
import { isMissing, isStaticFile, mediaKey, sourcesIn } from '../../content/media-names';

/** Files that may name other files. */
const TEXT_FILE = /\.(css|m?js|json|html?|svg|xml|txt|csv|tex|m3u8?|vtt)$/i;

const MAX_PATTERN_CHARACTERS = 500;
/** A piece of a template in which fields are part of a name, such as `{{Word}}.mp3` or `big_{{File}}`. */
const NAME_PATTERN = /\}\}.*\.(?:\w|\{\{)|[\w-]\{\{[^#^/]/;
const MARKER = /\{\{([^{}]*)\}\}/g;
/** The end of a name that a script puts together: `word + ".mp3"`, `${word}.mp3` or `ending = ".mp3"`. */
const BUILT_ENDING =
  /(?:\+\s?["'`]|\$\{[^{}]{0,200}\}|[=(,:]\s?["'`](?=\.))([^"'`{}/\n]{0,100}\.\w{2,5})["'`?#]/g;

/**
 * Which media files the collection names, note by note. In doubt a file counts as used.
 * Anki's own check is no use here, since it renames files and rewrites notes as it goes.
 */
export class MediaUse {
  /** With a note that names each. */
  readonly missing = new Map<string, number>();
  private readonly present: Set<string>;
  private readonly unseen: Set<string>;
  private readonly mentions: MediaMentions;
  /** By note type, its `NAME_PATTERN`s. */
  private readonly patterns: Map<string, string[]>;
  private readonly unread: Set<string>;
  private readonly seenEndings = new Set<string>();

  constructor(
    private readonly files: string[],
    private readonly types: NoteType[],
  ) {
    this.present = new Set(files.map(mediaKey));
    this.unseen = new Set(files.map(plainKey).filter((key) => !isStaticFile(key) && !key.startsWith('.')));
    this.mentions = new MediaMentions(files);
    this.patterns = new Map(types.map((type) => [type.name, patternsIn(designOf(type))]));
    this.unread = new Set(files.filter((name) => TEXT_FILE.test(name)));
  }

  get hasCandidates(): boolean {
    return this.unseen.size > 0;
  }

  see(note: NoteInfo, reportsMissing: boolean): void {
    for (const { value } of Object.values(note.fields)) {
      if (reportsMissing) this.seeMissing(value, note.noteId);
      if (/<script/i.test(value)) this.seeCode(value);
      else this.seeText(value);
    }
    for (const pattern of this.patterns.get(note.modelName) ?? []) this.seePattern(pattern, note);
  }

  /** Call once every note has been seen. Templates, styles, deck descriptions and files in use name files too. */
  async unused(collection: Collection): Promise<string[]> {
    if (!this.hasCandidates) return [];
    for (const type of this.types) this.seeCode(designOf(type));
    for (const { own } of await collection.call('deckRecords')) this.seeText(own?.desc ?? '');
    for (let names; (names = [...this.unread].filter((name) => !this.isUnseen(name))).length > 0;) {
      for await (const [name, bytes] of eachMediaFile(collection, names)) {
        this.unread.delete(name);
        this.seeCode(bytes?.toString() ?? '');
        if (!this.hasCandidates) return [];
      }
    }
    return this.files.filter((name) => this.isUnseen(name)).sort();
  }

  private isUnseen(name: string): boolean {
    return this.unseen.has(plainKey(name));
  }

  private seeMissing(html: string, note: number): void {
    for (const source of sourcesIn(html)) {
      if (isMissing(source, this.present) && !this.missing.has(source)) this.missing.set(source, note);
    }
  }

  private seeText(text: string): void {
    if (this.hasCandidates) for (const key of this.mentions.in(text)) this.unseen.delete(key);
  }

  private seeCode(code: string): void {
    this.seeText(code);
    for (const [, ending = ''] of code.matchAll(BUILT_ENDING)) this.seeEnding(ending);
  }

  /** Only a field as it stands can be filled in. With a filter, or the deck's name, all that is known is the ending. */
  private seePattern(pattern: string, note: NoteInfo): void {
    if (!this.hasCandidates) return;
    const filled = pattern.replace(MARKER, (marker, inner: string, at: number) => {
      if (/^\s*[#^/]/.test(inner)) return '';
      const name = inner.replace(/^\s*text:/, '');
      const value = fieldEntries(note).find(([field]) => sameName(field, name))?.[1];
      const ending = /^[^{}]*\.\w+/.exec(pattern.slice(at + marker.length))?.[0];
      if (value === undefined && ending) this.seeEnding(ending);
      return value ?? '';
    });
    this.seeText(filled);
  }

  private seeEnding(ending: string): void {
    if (this.seenEndings.has(ending)) return;
    this.seenEndings.add(ending);
    const end = plainKey(ending);
    for (const key of this.unseen) if (key.endsWith(end)) this.unseen.delete(key);
  }
}

const designOf = ({ css, templates }: NoteType): string =>
  [css, ...templates.flatMap(({ front, back }) => [front, back])].join('\n');

function patternsIn(design: string): string[] {
  const pieces = design.split(/["'`<>\n]/).filter(({ length }) => length <= MAX_PATTERN_CHARACTERS);
  return uniq(pieces.filter((piece) => NAME_PATTERN.test(piece)));
}
