import { Injectable } from '@nestjs/common';
import { mapValues } from 'es-toolkit';
import { Collection, fieldEntries, requireNote } from '../../../collection';
import { showStrayTags } from '../../../content/stray-tags';
import { InputError } from '../../../errors';
import { NoteTypesService } from '../../note-types';
import { collecting } from '../../notes';
import type { Replies, RequestFor } from '../protocol';
import { formOf } from './form';
import { Previews } from './previews.service';

/** What the editor shows. It writes nothing. */
@Injectable()
export class NoteReader {
  constructor(
    private readonly collection: Collection,
    private readonly types: NoteTypesService,
    private readonly previews: Previews,
  ) {}

  async noteTypes(): Promise<Replies['noteTypes']> {
    const [names, basic] = await Promise.all([
      this.collection.call('modelNames'),
      collecting([], () => this.types.get('Basic')),
    ]);
    return { names, usual: basic?.name ?? names[0] ?? '' };
  }

  async noteType({ name }: RequestFor<'noteType'>): Promise<Replies['noteType']> {
    return formOf(await this.types.getExactly(name));
  }

  async note(request: RequestFor<'note'>): Promise<Replies['note']> {
    const [card] = await this.collection.call('cardsInfo', { cards: [request.card] });
    if (!card) throw new InputError('That card has been deleted.');
    const [note, type] = await Promise.all([
      requireNote(this.collection, card.note),
      this.types.getExactly(card.modelName),
    ]);
    return {
      id: note.noteId,
      noteType: type.name,
      form: formOf(type),
      fields: Object.fromEntries(fieldEntries(note)),
      tags: note.tags,
      deck: card.deckName,
      ord: card.ord,
    };
  }

  async preview({ noteType, deck, fields, tags, ord }: RequestFor<'preview'>): Promise<Replies['preview']> {
    const note = { fields: mapValues(fields, showStrayTags), tags, deckName: deck };
    return { card: await this.previews.of(await this.types.getExactly(noteType), note, ord) };
  }
}
