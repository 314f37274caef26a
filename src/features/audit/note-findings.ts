import { difference, uniq } from 'es-toolkit';
import { fieldsOf, type NoteInfo, type NoteType } from '../../collection';
import { fieldText } from '../../content/text';
import { comparable } from '../notes';

const LONG_CHARACTERS = 500;
const TAG = /<(?!img\b)[^<>]*>/gi;
const FIELD_USE = /\{\{(?![#^/])(?:[^{}]*:)?([^{}:]+)\}\}/g;

/** Finds duplicates and long cards, note by note. */
export class NoteFindings {
  readonly long: { note: number; characters: number }[] = [];
  private readonly byFront = new Map<string, number[]>();
  private readonly mainFields: Map<string, string[]>;

  constructor(types: NoteType[]) {
    this.mainFields = new Map(types.map((type) => [type.name, mainFieldsOf(type)]));
  }

  /** As in Anki: notes of one type whose first fields are the same but for formatting. */
  get duplicates(): number[][] {
    return [...this.byFront.values()].filter(({ length }) => length > 1);
  }

  see(note: NoteInfo): void {
    const [first = '', second = ''] = fieldsOf(note);
    // Two pictures may have the same masks.
    const front = comparable(
      (first.includes('::image-occlusion:') ? first + second : first).replace(TAG, ''),
    );
    const key = `${note.modelName}\n${front}`;
    const twins = this.byFront.get(key);
    if (twins) twins.push(note.noteId);
    else if (front) this.byFront.set(key, [note.noteId]);

    const html = (this.mainFields.get(note.modelName) ?? [])
      .map((name) => note.fields[name]?.value ?? '')
      .join(' ');
    if (html.length <= LONG_CHARACTERS || html.includes('::image-occlusion:')) return;
    const characters = fieldText(html).length;
    if (characters > LONG_CHARACTERS) this.long.push({ note: note.noteId, characters });
  }
}

/** The question and the answer proper. Later fields of the back are extras, which nobody has to recall. */
function mainFieldsOf({ templates: [template], fields: names, isCloze }: NoteType): string[] {
  const shownIn = (side = ''): string[] =>
    [...side.matchAll(FIELD_USE)].map(([, name = '']) => name.trim()).filter((name) => names.includes(name));
  const front = uniq(shownIn(template?.front));
  return isCloze ? front : [...front, ...difference(shownIn(template?.back), front).slice(0, 1)];
}
