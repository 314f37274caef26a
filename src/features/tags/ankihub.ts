import { intersection } from 'es-toolkit';
import { allOf, type Collection, noteIds, type NoteInfo, type NoteType } from '../../collection';
import type { Named } from '../../journal';
import { count, quoteAll } from '../../toolkit';
import { noteTags } from './note-tags.kind';
import { hasTag, isWithinTags } from './tag-names';

// AnkiHub's add-on resets a subscribed note at its next update, but for the fields that a tag protects.

const ID_FIELD = 'ankihub_id';
const PROTECT = 'AnkiHub_Protect';
/** The tags that an update leaves, with their children. */
const KEPT_TAGS = [PROTECT, 'AnkiHub_Optional', 'AnkiHub_Deleted', 'autoopen', 'leech', 'marked'];

/** Collects the tags that Anki's editor would add to protect the fields of an edit. */
export class AnkiHubProtection {
  private readonly notesByTag = new Map<string, number[]>();

  see(note: NoteInfo, editedFields: string[]): void {
    if (!note.fields[ID_FIELD]?.value || hasTag(note.tags, `${PROTECT}::All`)) return;
    for (const field of editedFields) {
      const tag = `${PROTECT}::${field.replace(/\s/g, '_')}`;
      if (field === ID_FIELD || hasTag(note.tags, tag)) continue;
      if (!this.notesByTag.has(tag)) this.notesByTag.set(tag, []);
      this.notesByTag.get(tag)?.push(note.noteId);
    }
  }

  get touches(): Named[] {
    return noteTags.of([...new Set([...this.notesByTag.values()].flat())]);
  }

  get message(): string | undefined {
    if (this.notesByTag.size === 0) return undefined;
    return `The tag ${quoteAll([...this.notesByTag.keys()])} keeps AnkiHub's updates from resetting this edit.`;
  }

  /** Tags those of the notes that need it. */
  async apply(collection: Collection, edited: number[]): Promise<void> {
    await Promise.all(
      [...this.notesByTag].map(async ([tags, all]) => {
        const notes = intersection(all, edited);
        if (notes.length > 0) await collection.call('addTags', { notes, tags });
      }),
    );
  }
}

export function ankiHubNotes(collection: Collection, notes: number[]): Promise<number[]> {
  return collection.call('findNotes', { query: allOf(noteIds(notes), `${ID_FIELD}:_*`) });
}

/** For the tags that each AnkiHub note of an edit gains and loses. */
export function ankiHubTagWarning(changes: { gained: string[]; lost: string[] }[]): string | undefined {
  const { length } = changes.filter(({ gained, lost }) =>
    [...gained, ...lost].some((tag) => !isWithinTags(tag, KEPT_TAGS)),
  );
  if (length === 0) return undefined;
  return `AnkiHub's next update of ${count(length, 'note')} drops added tags and puts its own back. To keep a tag, protect it in the deck's settings on AnkiHub's website.`;
}

/** For a change of a note type, or of a note's type. No tag protects those. */
export function ankiHubWarning({ fields }: NoteType): string | undefined {
  return fields.includes(ID_FIELD)
    ? 'This note type comes from AnkiHub, whose next update may reset this change.'
    : undefined;
}
