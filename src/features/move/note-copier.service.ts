import { Injectable } from '@nestjs/common';
import { differenceBy, memoize, pick, uniq } from 'es-toolkit';
import {
  allMediaNames,
  type CardValues,
  Collection,
  eachMediaFile,
  fieldEntries,
  fieldsOf,
  fromModel,
  type Model,
  type NewNote,
  type NoteInfo,
  type NoteType,
  putMedia,
  readMedia,
} from '../../collection';
import { formulaPictures } from '../../content/formula-pictures';
import { MediaMentions, plainKey } from '../../content/media-mentions';
import { isStaticFile, legalName, mediaKey, sourcesIn, withSourcesRenamed } from '../../content/media-names';
import type { Change } from '../../journal';
import { DecksService } from '../decks';
import { type CheckedMedia, mediaFiles, MediaService, spellingsInField } from '../media';
import { expectedTypes, findField, NoteTypesService, recordNewTypes } from '../note-types';
import { collecting, NoteSender, type Sent } from '../notes';

/** A note of the other collection, as this one would hold it. */
export interface NoteCopy {
  source: NoteInfo;
  /** Undefined in a dry run, where it has yet to be made. */
  type?: NoteType;
  /** In the order of the source's type, and with the names that its files have here. */
  fields: Record<string, string>;
  files: CheckedMedia[];
}

/** Brings notes into this collection from the other, with their types and media. */
@Injectable()
export class NoteCopier {
  constructor(
    private readonly collection: Collection,
    private readonly decks: DecksService,
    private readonly types: NoteTypesService,
    private readonly media: MediaService,
    private readonly sender: NoteSender,
  ) {}

  /** The type of that name, if it has a place for every field and card. Else a copy, which a dry run does not make. */
  async typeFor(from: Collection, modelName: string, change?: Change): Promise<NoteType | undefined> {
    const theirs = fromModel((await from.call('findModelsByName', { modelNames: [modelName] }))[0] as Model);
    const fits = (ours: NoteType): boolean =>
      ours.isCloze === theirs.isCloze &&
      ours.templates.length === theirs.templates.length &&
      theirs.fields.every((field) => findField(ours, field));
    let name = modelName;
    for (let ours; (ours = await collecting([], () => this.types.get(name))); name += '+')
      if (fits(ours)) return ours;
    if (!change) return undefined;

    await change.expect(expectedTypes([name]));
    const cardTemplates = theirs.templates.map((each) => ({
      Name: each.name,
      Front: each.front,
      Back: each.back,
    }));
    await this.collection.call('createModel', {
      modelName: name,
      inOrderFields: theirs.fields,
      cardTemplates,
      ...pick(theirs, ['css', 'isCloze']),
    });
    const made = await this.types.getExactly(name);
    await recordNewTypes(this.collection, { [name]: made.id }, change);
    await this.copyTemplateFiles(from, theirs, change);
    return made;
  }

  async draft(from: Collection, source: NoteInfo, type: NoteType | undefined): Promise<NoteCopy> {
    const files: CheckedMedia[] = [];
    const renamed = new Map<string, string>();
    const named = fieldsOf(source).flatMap((html) => [
      ...sourcesIn(html).flatMap(spellingsInField),
      ...formulaPictures(html),
    ]);
    for (const name of uniq(named)) {
      const bytes = await readMedia(from, name);
      if (!bytes) continue;
      files.push({ filename: name, bytes });
      const here = await this.media.nameFor({ filename: name, bytes });
      if (here !== name) renamed.set(legalName(name), here);
    }
    const fields = fieldEntries(source).map(
      ([name, html]) => [(type && findField(type, name)) ?? name, withSourcesRenamed(html, renamed)] as const,
    );
    return { source, type, files, fields: Object.fromEntries(fields) };
  }

  /** Gives what became of each. `first` is what the note's first card is about to be given. */
  async add(
    copies: (NoteCopy & { deck: string; cardIds: Record<number, number>; first?: CardValues })[],
    change: Change,
  ): Promise<Sent[]> {
    if (copies.length === 0) return [];
    for (const file of copies.flatMap(({ files }) => files)) await this.media.store(file, change);
    const notes: NewNote[] = [];
    const homeOf = memoize((name: string) => this.homeOf(name, change));
    for (const { source, type, fields, deck, cardIds } of copies) {
      const place = { deckName: await homeOf(deck), modelName: type?.name ?? '' };
      notes.push({ ...place, fields, cardIds, tags: source.tags, options: { allowDuplicate: true } });
    }
    return (await this.sender.prepare({ notes, schedules: copies.map(({ first }) => first) }, change))();
  }

  async homeOf(name: string, change: Change): Promise<string> {
    return ((await this.decks.findHome(name)) ?? (await this.decks.create(name, change))).name;
  }

  /** Templates name these, so none can take another name. One that is here already stays. */
  private async copyTemplateFiles(
    from: Collection,
    { css, templates }: NoteType,
    change: Change,
  ): Promise<void> {
    const [theirs, ours] = await Promise.all([allMediaNames(from), allMediaNames(this.collection)]);
    const missing = differenceBy(theirs.filter(isStaticFile), ours, mediaKey);
    const used = new Set(
      new MediaMentions(missing).in(
        [css, ...templates.flatMap(({ front, back }) => [front, back])].join('\n'),
      ),
    );
    for await (const [name, bytes] of eachMediaFile(
      from,
      missing.filter((each) => used.has(plainKey(each))),
    ))
      if (bytes) change.added(mediaFiles.of([await putMedia(this.collection, name, bytes)]));
  }
}
