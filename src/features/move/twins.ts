import { compact, intersection } from 'es-toolkit';
import {
  allOf,
  cardIds,
  type Collection,
  eachNoteMatching,
  eachNoteOfTypes,
  fieldsOf,
  literal,
  type NoteInfo,
} from '../../collection';
import { KnownNotes } from '../notes';
import { type MovingCard, readCards } from './moving-cards';
import type { NoteCopy } from './note-copier.service';

/** Finds the copies that a collection already has of another's cards. It lasts for one call. */
export class Twins {
  /** By note type: the notes here, those of the source that have been left behind, and those that this call has met. */
  private readonly here = new Map<number, KnownNotes<number[]>>();
  private readonly left = new Map<string, KnownNotes<number>>();
  private readonly seen = new Map<string, KnownNotes<number>>();

  constructor(
    private readonly from: Collection,
    private readonly to: Collection,
  ) {}

  /** A card keeps its id in the store. Ids are times, so it takes a second sign: the one left behind is suspended. */
  async byId(cards: MovingCard[]): Promise<Map<number, MovingCard>> {
    const found = await readCards(
      this.to,
      await this.to.call('findCards', { query: cardIds(cards.map(({ cardId }) => cardId)) }),
    );
    const twins = found.filter((twin) => {
      const source = cards.find(({ cardId }) => cardId === twin.cardId) as MovingCard;
      return (
        twin.isSuspended ||
        source.isSuspended ||
        intersection(compact(fieldsOf(twin)), fieldsOf(source)).length > 0
      );
    });
    return new Map(twins.map((twin) => [twin.cardId, twin]));
  }

  /** The cards of the note that reads the same. */
  async byText({ type, fields }: NoteCopy): Promise<number[]> {
    if (!type) return [];
    if (!this.here.has(type.id)) {
      const known = new KnownNotes<number[]>();
      for await (const note of eachNoteOfTypes(this.to, [type.id])) known.add(fieldsOf(note), note.cards);
      this.here.set(type.id, known);
    }
    return this.here.get(type.id)?.withAllFields(type.fields.map((name) => fields[name] ?? '')) ?? [];
  }

  /** Another note of the source that reads the same, so that a copy with this text may be that one's. */
  async rivalOf(note: NoteInfo, hasCopy: boolean): Promise<number | undefined> {
    const type = note.modelName;
    const seen = this.seen.get(type) ?? new KnownNotes<number>();
    this.seen.set(type, seen);
    seen.add(fieldsOf(note), note.noteId);
    const earlier = hasCopy ? (await this.leftBehind(type)).withAllFields(fieldsOf(note)) : undefined;
    return [earlier, seen.withAllFields(fieldsOf(note))].find(
      (other) => other !== undefined && other !== note.noteId,
    );
  }

  private async leftBehind(type: string): Promise<KnownNotes<number>> {
    const known = this.left.get(type) ?? new KnownNotes<number>();
    if (!this.left.has(type)) {
      for await (const note of eachNoteMatching(this.from, allOf(literal('note', type), 'is:suspended')))
        known.add(fieldsOf(note), note.noteId);
      this.left.set(type, known);
    }
    return known;
  }
}
