import { Injectable } from '@nestjs/common';
import escapeHtml from 'escape-html';
import type { NoteInfo } from '../../anki/actions/notes';
import { AnkiClient } from '../../anki/client/anki-client';
import { cardOrdinals } from '../../content/template';
import { InputError } from '../../errors';
import { count } from '../../toolkit';
import type { Change } from '../history/change';
import { MediaSources } from '../media/media-sources.service';
import { MediaService } from '../media/media.service';
import { findField, type NoteType, requireField } from '../note-types/note-type';
import { NoteTypesService } from '../note-types/note-types.service';
import { STOCK_NAMES } from '../note-types/stock';
import { collecting, knownFields } from './draft';
import { type Format, toHtml } from './field-format';
import {
  blankProblem,
  type CardPreview,
  type Fields,
  gapProblem,
  hiddenTextNotices,
  noCardProblem,
  previewOf,
  sameStored,
  valuesOf,
} from './note-checks';
import { confirmIfLost, NotesService } from './notes.service';
import { PendingMedia, type Step } from './pending-media';
import { SimilarNotes } from './similar-notes.service';

interface Attachment {
  url: string;
  filename: string;
  fields: string[];
}

export interface EditRequest {
  id: number;
  fields: Fields;
  audio?: Attachment[];
  picture?: Attachment[];
  format?: Format;
  dryRun?: boolean;
  /** Is told of the note and of new files. */
  change: Change;
}

export interface EditResult {
  modelName: string;
  /** Only the fields that differ. */
  changes: Record<string, { from: string; to: string }>;
  notices: string[];
  /** Only a dry run has these. */
  problems: string[];
  cards?: CardPreview[];
}

const MARKUP = {
  picture: (name: string): string => `<img src="${escapeHtml(name)}">`,
  audio: (name: string): string => `[sound:${name}]`,
};

@Injectable()
export class NoteEditor {
  constructor(
    private readonly anki: AnkiClient,
    private readonly notes: NotesService,
    private readonly types: NoteTypesService,
    private readonly sources: MediaSources,
    private readonly media: MediaService,
    private readonly similar: SimilarNotes,
  ) {}

  async update(request: EditRequest): Promise<EditResult> {
    const { id, fields, audio = [], picture = [], dryRun, change } = request;
    if (Object.keys(fields).length + audio.length + picture.length === 0) {
      throw new InputError('Give at least one field, audio or picture.');
    }
    const note = await this.notes.get(id);
    const type = await this.typeOf(note, Object.keys(fields));
    const before = valuesOf(note.fields);

    const problems: string[] = [];
    const given = await knownFields(type, fields, problems);
    const media = new PendingMedia(this.sources, this.media, change);
    const render = async (step: Step): Promise<Fields> => {
      const html = await toHtml(given, request.format, (source) => media.picture(step, source));
      return attach({ ...before, ...html }, request, type, (source) => media.file(step, source));
    };
    const planned = (await collecting(problems, () => render('check'))) ?? before;
    problems.push(...newProblems(type, before, planned));
    const notices = [...cardNotices(type, before, planned), ...hiddenTextNotices(planned, before)];
    const result = { modelName: type.name, problems, notices };

    if (dryRun) {
      const cards = previewOf(type, { fields: planned, tags: note.tags, deckName: await this.deckOf(note) });
      return { ...result, changes: changesBetween(before, planned), cards };
    }
    if (problems.length > 0) throw new InputError(['Nothing was changed.', ...problems].join('\n'));

    await change.touch({ notes: [id] });
    const changes = changesBetween(before, await render('store'));
    if (Object.keys(changes).length === 0)
      return { ...result, changes, notices: ['The note already has this text.'] };
    await this.write(id, changes);
    return { ...result, changes };
  }

  /** A note that could be added with the English stock names of its fields can be edited with them too. */
  private async typeOf({ modelName }: NoteInfo, names: string[]): Promise<NoteType> {
    const type = await this.types.getExactly(modelName);
    if (names.every((name) => findField(type, name))) return type;
    const stock = await Promise.all(STOCK_NAMES.map((name) => collecting([], () => this.types.get(name))));
    return stock.find((candidate) => candidate?.name === type.name) ?? type;
  }

  private async write(id: number, changes: EditResult['changes']): Promise<void> {
    const fields = Object.fromEntries(Object.entries(changes).map(([name, { to }]) => [name, to]));
    const isSaved = async (): Promise<boolean> =>
      Object.keys(changesBetween(valuesOf((await this.notes.get(id)).fields), fields)).length === 0;
    this.similar.forget(id);
    await confirmIfLost(this.anki.call('updateNoteFields', { note: { id, fields } }), isSaved);
  }

  private async deckOf({ cards }: NoteInfo): Promise<string> {
    return Object.keys(await this.anki.call('getDecks', { cards: cards.slice(0, 1) }))[0] ?? '';
  }
}

async function attach(
  fields: Fields,
  request: EditRequest,
  type: NoteType,
  nameOf: (source: { url: string; filename: string }) => Promise<string>,
): Promise<Fields> {
  const result = { ...fields };
  for (const kind of ['picture', 'audio'] as const) {
    for (const { url, filename, fields: names } of request[kind] ?? []) {
      const targets = new Set(names.map((name) => requireField(type, name)));
      const markup = MARKUP[kind](await nameOf({ url, filename }));
      for (const name of targets) if (!result[name]?.includes(markup)) result[name] += markup;
    }
  }
  return result;
}

function changesBetween(before: Fields, after: Fields): EditResult['changes'] {
  const pairs = Object.entries(after).map(([name, to]) => [name, { from: before[name] ?? '', to }] as const);
  return Object.fromEntries(pairs.filter(([, { from, to }]) => !sameStored(from, to)));
}

/** A fault that the note already had does not stand in the way of another edit. */
function newProblems(type: NoteType, before: Fields, after: Fields): string[] {
  const problem = [blankProblem, gapProblem, noCardProblem]
    .map((check) => (check(type, before) ? undefined : check(type, after)))
    .find((found) => found !== undefined);
  return problem ? [problem] : [];
}

function cardNotices(type: NoteType, before: Fields, after: Fields): string[] {
  const [had, has] = [cardOrdinals(type, before), cardOrdinals(type, after)];
  const gained = has.filter((ord) => !had.includes(ord)).length;
  const lost = had.filter((ord) => !has.includes(ord)).length;
  return [
    ...(gained > 0 ? [`The note gains ${count(gained, 'card')}.`] : []),
    ...(lost > 0
      ? [`${count(lost, 'card')} left blank: Tools > Empty Cards in Anki removes such cards.`]
      : []),
  ];
}
