import { unescape } from 'node:querystring';
import { uniq } from 'es-toolkit';
import { type Anki, fieldEntries, mediaNamesIn, type NoteInfo, type NoteType, sameName } from '../../anki';

const REFERENCE =
  /\[sound:.+?\]|<(?:img|audio|video|source|object)\b[^>]*?\s(?:src|data)\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)/gi;
const NOT_A_FILE = /^$|^[a-z][a-z0-9+.-]*:|^\/\/|\{\{/;
/** Anki itself keeps the first for templates, and names the pictures of formulas as the second. */
const RESERVED = /^(_|latex-|\.)/;
const MAX_NAME_CHARACTERS = 255;

const comparableName = (name: string): string => name.normalize().toLowerCase();

/**
 * Which media files the collection names, note by note. In doubt a file counts as used.
 * Anki's own check is no use here, since it renames files and rewrites notes as it goes.
 */
export class MediaUse {
  /** With a note that names each. */
  readonly missing = new Map<string, number>();
  private readonly present: Set<string>;
  private readonly unseen: Set<string>;
  /** By note type, the names that its templates build from fields, such as `{{word}}.mp3`. */
  private readonly patterns: Map<string, string[]>;

  constructor(
    private readonly files: string[],
    private readonly types: NoteType[],
  ) {
    this.present = new Set(files.map(comparableName));
    this.unseen = new Set([...this.present].filter((name) => !RESERVED.test(name)));
    this.patterns = new Map(
      types.map((type) => [
        type.name,
        uniq(mediaNamesIn(designOf(type))).filter((name) => name.includes('{{')),
      ]),
    );
  }

  get hasCandidates(): boolean {
    return this.unseen.size > 0;
  }

  see(note: NoteInfo, reportsMissing: boolean): void {
    for (const { value } of Object.values(note.fields)) {
      for (const [reference] of value.matchAll(REFERENCE)) {
        const spellings = mediaNamesIn(reference);
        for (const name of spellings) this.unseen.delete(name);
        const name = spellings.at(-1) ?? '';
        const isMissing = !spellings.some((each) => this.present.has(each) || NOT_A_FILE.test(each));
        if (reportsMissing && isMissing && !this.missing.has(name)) this.missing.set(name, note.noteId);
      }
      if (this.hasCandidates && value.includes('.')) this.seeLoosely(value);
    }
    for (const pattern of this.patterns.get(note.modelName) ?? []) {
      const filled = pattern.replace(
        /\{\{(?:[^{}]*:)?([^{}:]*)\}\}/g,
        (_, field: string) => fieldEntries(note).find(([name]) => sameName(name, field))?.[1] ?? '',
      );
      this.unseen.delete(comparableName(filled));
    }
  }

  /** Call once every note has been seen. Templates, styles, deck descriptions and stored scripts name files too. */
  async unused(anki: Anki): Promise<string[]> {
    if (!this.hasCandidates) return [];
    const descriptions = (await anki.call('deckRecords')).map(({ own }) => own?.desc ?? '');
    const texts = [...this.types.map(designOf), ...descriptions];
    const code = new Set(this.files.filter((name) => /\.(css|m?js|json|html?)$/i.test(name)));
    while (texts.length > 0) {
      const text = comparableName(texts.splice(0).join('\n'));
      const both = `${text}\n${comparableName(unescape(text))}`;
      for (const name of this.unseen) if (both.includes(name)) this.unseen.delete(name);
      for (const filename of [...code].filter((name) => !this.unseen.has(comparableName(name)))) {
        code.delete(filename);
        texts.push(
          Buffer.from((await anki.call('retrieveMediaFile', { filename })) || '', 'base64').toString(),
        );
      }
    }
    return this.files.filter((name) => this.unseen.has(comparableName(name))).sort();
  }

  /** A link, a style, a formula or a bare name that a script reads. */
  private seeLoosely(html: string): void {
    const text = comparableName(html);
    for (const separators of [/["'<>{}\n]/, /[\s"'()<>{}[\]=,;:|/]+/]) {
      for (const piece of text.split(separators)) {
        if (piece.length > MAX_NAME_CHARACTERS * 3 || !piece.includes('.')) continue;
        this.unseen.delete(piece.trim());
        if (piece.includes('%')) this.unseen.delete(comparableName(unescape(piece)));
      }
    }
  }
}

const designOf = ({ css, templates }: NoteType): string =>
  [css, ...templates.flatMap(({ front, back }) => [front, back])].join('\n');
