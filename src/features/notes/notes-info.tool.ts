import { chunk, uniq } from 'es-toolkit';
import { z } from 'zod';
import { allFieldNames, Collection, findName, lookUpNotes, unknownNotes, whyNoMatch } from '../../collection';
import { yieldIfBusy, mapYielding } from '../../event-loop';
import type { NoteInfo } from '../../collection';
import { InputError } from '../../errors';
import {
  defineTool,
  ids,
  offset,
  page,
  prose,
  quote,
  sentences,
  success,
  suggest,
  Tool,
  withinBudget,
} from '../../toolkit';
import type { Input, Output } from '../../toolkit';
import { idsOrQuery, searchQuery } from '../cards';
import { bytesOf, fitted, noteView, type NoteView, SEARCH_PAGE_BYTES, viewOf } from './note-views';
import { MAX_NOTES } from './schemas';

const NOTES_PER_READ = 50;
const LARGE_REPLY_BYTES = 40_000;
const CHEAPER = 'For a far smaller reply, name the fields that you need and set plain.';

const tool = defineTool({
  name: 'notesInfo',
  title: 'Read notes',
  description:
    "Get notes' HTML fields, tags and card ids. fields (names) and plain (text only) cost far less. include_css adds each note type's CSS.",
  effect: 'read',
  input: {
    notes: ids(MAX_NOTES).optional(),
    query: searchQuery,
    fields: z.array(z.string()).min(1).optional(),
    plain: z.boolean().optional(),
    include_css: z.boolean().optional(),
    offset,
  },
  output: {
    success,
    notes: z.array(noteView),
    count: z.number(),
    matched: z.number().optional(),
    notFound: z.number().optional(),
    requestedIds: z.array(z.number()).optional(),
    models: z.array(z.string()).optional(),
    css: z.record(z.string(), z.string()).optional(),
    message: prose,
  },
});

type Request = Input<typeof tool>;
type Reading = Omit<Output<typeof tool>, 'count'> & { read: NoteInfo[] };

@Tool(tool)
export class NotesInfoTool {
  constructor(private readonly collection: Collection) {}

  async run(input: Request): Promise<Output<typeof tool>> {
    const chosen = idsOrQuery(input, 'notes');
    const { read, ...result } = await (typeof chosen === 'string'
      ? this.bySearch(chosen, input)
      : this.byIds(chosen, input));
    await this.checkFields(input.fields ?? [], read);
    const models = uniq(read.map(({ modelName }) => modelName));
    return {
      ...result,
      count: read.length,
      models: input.plain ? undefined : models,
      css: input.include_css ? await this.cssOf(models) : undefined,
    };
  }

  private async byIds(requestedIds: number[], input: Request): Promise<Reading> {
    const { found, unknown } = await lookUpNotes(this.collection, requestedIds);
    const views = await mapYielding(found, (note) => viewOf(note, input));
    const notes = withinBudget(views, (note) => JSON.stringify(note.fields).length);
    const left = found.slice(notes.length).map(({ noteId }) => noteId);
    return {
      ...{ notes, read: found.slice(0, notes.length), notFound: unknown.length },
      requestedIds: input.plain ? undefined : requestedIds,
      message: sentences(
        unknownNotes(unknown),
        left.length > 0 && `These notes did not fit, so ask for them again: ${left.join(', ')}.`,
        !(input.plain && input.fields) && bytesOf(notes) > LARGE_REPLY_BYTES && CHEAPER,
      ),
    };
  }

  private async bySearch(query: string, input: Request): Promise<Reading> {
    const all = (await this.collection.call('findNotes', { query })).sort((a, b) => a - b);
    const { notes, read } = await this.firstPage(all.slice(input.offset), input);
    const { message } = page(all, notes.length, input.offset);
    return {
      ...{ notes, read, matched: all.length },
      message:
        all.length === 0
          ? await whyNoMatch(this.collection, query)
          : sentences(message, message && !(input.plain && input.fields) && CHEAPER),
    };
  }

  private async firstPage(candidates: number[], input: Request): Promise<Pick<Reading, 'notes' | 'read'>> {
    const [notes, read]: [NoteView[], NoteInfo[]] = [[], []];
    let bytes = 0;
    for (const some of chunk(candidates, NOTES_PER_READ)) {
      for (const note of (await lookUpNotes(this.collection, some)).found) {
        await yieldIfBusy();
        const view = fitted(viewOf(note, input));
        bytes += bytesOf(view);
        if (bytes > SEARCH_PAGE_BYTES && notes.length > 0) return { notes, read };
        notes.push(view);
        read.push(note);
      }
    }
    return { notes, read };
  }

  /** A field that these notes lack may be one of another note type, further on in the search. */
  private async checkFields(wanted: string[], notes: NoteInfo[]): Promise<void> {
    const seen = uniq(notes.flatMap((note) => Object.keys(note.fields)));
    const unseen = wanted.filter((name) => findName(name, seen) === undefined);
    if (unseen.length === 0) return;
    const all = await allFieldNames(this.collection);
    const unknown = unseen.find((name) => findName(name, all) === undefined);
    if (unknown !== undefined)
      throw new InputError(
        `There is no field ${quote(unknown)}. ${suggest(unknown, seen.length > 0 ? seen : all)}`,
      );
  }

  private async cssOf(models: string[]): Promise<Record<string, string>> {
    const entries = models.map(async (modelName) => {
      const { css } = await this.collection.call('modelStyling', { modelName });
      return [modelName, css] as const;
    });
    return Object.fromEntries(await Promise.all(entries));
  }
}
