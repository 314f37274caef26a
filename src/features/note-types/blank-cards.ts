import { z } from 'zod';
import {
  allOf,
  type Collection,
  eachNoteMatching,
  fieldEntries,
  noteIds,
  ofNoteType,
} from '../../collection';
import type { NoteInfo, NoteType } from '../../collection';
import { cardOrdinals, clozeFields } from '../../content/template';
import { InputError } from '../../errors';
import { count, quoteAll } from '../../toolkit';
import { withoutComments } from './template-rules';

// Anki keeps a card whose question an edit takes away, and shows it blank. Every such edit is counted here.

const NOTES_NAMED = 5;

export const blankCardsOutput = { blank_cards: z.number().optional() };

/** The cards that were ever answered or given a due date, as an Anki search. */
export const STUDIED = '-is:new or prop:reps>0';

export interface BlankReport {
  blank_cards?: number;
  warning?: string;
}

/** A note's type and text, before or after an edit. */
export interface Version {
  type: NoteType;
  fields: Record<string, string>;
}

/** Collects the cards that an edit leaves blank. */
export class BlankCards {
  private readonly notesByOrdinal = new Map<number, number[]>();

  /** `placeOf` gives a card's ordinal after the edit, or -1 if it is deleted. */
  see(note: NoteInfo, before: Version, after: Version, placeOf = (ord: number): number => ord): void {
    const asking = askingOrdinals(after, note.tags);
    for (const ord of askingOrdinals(before, note.tags)) {
      if (placeOf(ord) < 0 || asking.includes(placeOf(ord))) continue;
      if (!this.notesByOrdinal.has(ord)) this.notesByOrdinal.set(ord, []);
      this.notesByOrdinal.get(ord)?.push(note.noteId);
    }
  }

  /** For an edit of the note type itself. */
  async seeAll(collection: Collection, before: NoteType, after: NoteType): Promise<void> {
    if (tagsOnFronts(before) === tagsOnFronts(after)) return;
    for await (const note of eachNoteMatching(collection, ofNoteType(before.id))) {
      const fields = Object.fromEntries(fieldEntries(note));
      this.see(note, { type: before, fields }, { type: after, fields });
    }
  }

  /** What a result says of them. Without `force`, it refuses to blank a studied card. */
  async report(collection: Collection, force = false): Promise<BlankReport> {
    if (this.notesByOrdinal.size === 0) return {};
    const query = [...this.notesByOrdinal]
      .map(([ord, notes]) => `(card:${ord + 1} ${noteIds(notes)})`)
      .join(' or ');
    const [cards, studied, notes] = await Promise.all([
      collection.call('findCards', { query }),
      collection.call('findCards', { query: allOf(query, STUDIED) }),
      collection.call('findNotes', { query: allOf(query, STUDIED) }),
    ]);
    if (cards.length === 0) return {};
    if (studied.length > 0 && !force) {
      throw new InputError(
        `This would leave ${count(cards.length, 'card')} blank, ${studied.length} of them studied, as in note ${quoteAll(notes.slice(0, NOTES_NAMED))}. Keep their questions or, if the user agrees, pass force.`,
      );
    }
    return {
      blank_cards: cards.length,
      warning: `This leaves ${count(cards.length, 'card')} blank, ${studied.length} of them studied. clean_collection removes such cards, as does Tools > Empty Cards in Anki.`,
    };
  }
}

/** The cards that have a question. A gap counts only in a field that the front hides gaps in. */
function askingOrdinals({ type, fields }: Version, tags: string[]): number[] {
  const templates = type.templates.map((each) => ({ ...each, front: withoutComments(each.front) }));
  const design = { ...type, templates };
  if (!type.isCloze) return cardOrdinals(design, { Tags: tags.join(' '), ...fields });
  const hiding = clozeFields(design).map((name) => [name, fields[name] ?? ''] as const);
  return cardOrdinals(design, Object.fromEntries(hiding));
}

/** Which cards are blank depends on nothing else in the templates. */
function tagsOnFronts({ templates }: NoteType): string {
  return JSON.stringify(templates.map(({ front }) => withoutComments(front).match(/\{\{[^{}]*\}\}/g)));
}
