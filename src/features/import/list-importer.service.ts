import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { memoize, sum, uniq } from 'es-toolkit';
import { allMediaNames, asStored, Collection, eachNote, fieldsOf, type NoteType } from '../../collection';
import { keysOfSource, mediaKey, sourcesIn } from '../../content/media-names';
import { cardOrdinals } from '../../content/template';
import { InputError, LostReplyError } from '../../errors';
import { mapYielding, yieldIfBusy } from '../../event-loop';
import { type Problem, problemAt } from '../../formats/lists/types';
import type { Change } from '../../journal';
import { count, type Pace, quote } from '../../toolkit';
import { cleanDeckName, DecksService } from '../decks';
import { MediaService, MediaSources } from '../media';
import { NoteTypesService } from '../note-types';
import { blankProblem, gapProblem, KnownNotes, noCardProblem, NoteSender, PendingMedia } from '../notes';
import { cleanTags } from '../tags';
import { deckOf, type Draft, draftEach, namedFields } from './drafts';
import { cardExamples } from './examples';
import { PictureFinder } from './picture-finder';
import { type Destination, readDrafts } from './read-drafts';
import { firstNotes, type ImportJob, type ImportOutcome } from './report';

const UNFINISHED_KEPT_MS = 300_000;
const NAMES_SOUND = /\[sound:/i;
const NAMES_MEDIA = /<img\s|\[sound:/i;

/** A draft that has passed every check. */
type Checked = Draft & { deck: string };

interface Sorted {
  fresh: Checked[];
  skippedLines: number[];
  notices: Problem[];
}

/** A table or a Markdown file, as one request asks for it. */
interface List {
  /** The same for a repeated request. */
  id: string;
  /** For notes that name none. */
  deck: string;
}

/** The notes to add, and what became of the other rows. */
interface Prepared extends Pick<
  ImportOutcome,
  'read' | 'firstNotes' | 'problems' | 'notices' | 'noteTypes' | 'messages'
> {
  fresh: Checked[];
  skippedLines: number[];
}

/** Imports a table or a Markdown file. */
@Injectable()
export class ListImporter {
  /** What an import that ran out of time has left, so that its next call need not start over. */
  private unfinished?: { id: string; mark: string; prepared: Prepared; expiry: NodeJS.Timeout };

  constructor(
    private readonly collection: Collection,
    private readonly noteTypes: NoteTypesService,
    private readonly decks: DecksService,
    private readonly sender: NoteSender,
    private readonly sources: MediaSources,
    private readonly media: MediaService,
  ) {}

  async import(job: ImportJob, list: List): Promise<ImportOutcome> {
    const prepared =
      (job.change && (await this.takeUnfinished(list))) ?? (await this.prepare(list.deck, job));
    const { fresh, skippedLines } = prepared;
    const { problems, remaining } = job.change
      ? await this.add(fresh, job.pace, job.change)
      : { problems: [], remaining: 0 };
    const done = fresh.length - remaining;
    const refused = new Set(problems.map(({ line }) => line));
    if (remaining > 0 && problems.length === 0) {
      const added = fresh.slice(0, done).map(({ line }) => line);
      await this.keepUnfinished(list, {
        ...prepared,
        fresh: fresh.slice(done),
        skippedLines: skippedLines.concat(added),
      });
    }

    const stopped = `Stopped with ${count(remaining, 'row')} to go. Repeat the same call to continue: it skips what is in.`;
    return {
      ...{ ...prepared, created: done - problems.length, skipped: skippedLines.length, remaining },
      problems: prepared.problems.concat(problems),
      decks: uniq(fresh.map((draft) => draft.deck)),
      cards: sum(
        await mapYielding(fresh.slice(0, done), (draft) => (refused.has(draft.line) ? 0 : countCards(draft))),
      ),
      messages: [remaining > 0 ? stopped : undefined, ...prepared.messages],
    };
  }

  private async keepUnfinished({ id }: List, prepared: Prepared): Promise<void> {
    const expiry = setTimeout(() => (this.unfinished = undefined), UNFINISHED_KEPT_MS).unref();
    this.unfinished = { id, mark: await this.collectionMark(), prepared, expiry };
  }

  private async takeUnfinished({ id }: List): Promise<Prepared | undefined> {
    const { unfinished } = this;
    this.unfinished = undefined;
    clearTimeout(unfinished?.expiry);
    const holds = unfinished?.id === id && unfinished.mark === (await this.collectionMark());
    return holds ? unfinished.prepared : undefined;
  }

  /** It changes when a note comes or goes, a deck or note type is renamed, or the profile is switched. */
  private async collectionMark(): Promise<string> {
    const parts = await Promise.all([
      this.collection.identify(),
      this.collection.call('findNotes', { query: '' }),
      this.collection.call('deckNames'),
      this.collection.call('modelNames').then((names) => this.noteTypes.load(names)),
    ]);
    return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
  }

  private async prepare(fallbackDeck: string, job: ImportJob): Promise<Prepared> {
    if (job.deckName) await this.decks.findHome(job.deckName);
    const drafted = await readDrafts(job, this.destination(job));
    const homeOf = memoize(
      async (name: string) => (await this.decks.findHome(name))?.name ?? cleanDeckName(name),
    );
    const checked = await draftEach(drafted.drafts, async (draft) => {
      refuseUnfit(draft);
      const { tags } = cleanTags([...job.tags, ...draft.tags]);
      return { ...draft, tags, deck: await homeOf(deckOf(draft, job.deckName, fallbackDeck)) };
    });
    const { fresh, skippedLines, notices } = await this.sort(checked.drafts);
    job.onOutline?.({ examples: cardExamples(fresh) });
    // Markdown's pictures come along with it, as its fields are drafted.
    const unseen = await this.findMissingMedia(fresh, drafted.read.columns ? NAMES_MEDIA : NAMES_SOUND);
    return {
      ...{ fresh, skippedLines, read: drafted.read, firstNotes: firstNotes(drafted.drafts) },
      problems: drafted.problems.concat(checked.problems),
      notices: drafted.notices.concat(notices, unseen),
      noteTypes: uniq(checked.drafts.map((draft) => draft.noteType.name)),
      messages: [tagAdvice(drafted.drafts)],
    };
  }

  private async add(
    drafts: Checked[],
    pace: Pace,
    change: Change,
  ): Promise<{ problems: Problem[]; remaining: number }> {
    const all = await mapYielding(drafts, ({ deck, noteType, fields, tags }) => ({
      ...{ deckName: deck, modelName: noteType.name, tags, options: { allowDuplicate: true } },
      fields: namedFields({ noteType, fields: fields.map(asStored) }),
    }));
    const [recordDecks, send] = await Promise.all([
      this.decks.watch(uniq(drafts.map(({ deck }) => deck)), change),
      this.sender.inBulk(all, change),
    ]);
    const problems: Problem[] = [];
    const remaining = await pace.inSteps(all, Infinity, async (notes) => {
      const sent = await send(notes).finally(recordDecks);
      sent.forEach(({ status, error = '' }, at) => {
        if (status === 'unknown')
          throw new LostReplyError(`${error} Repeating the import is safe: it skips what is in.`);
        if (status !== 'created')
          problems.push(problemAt(drafts[all.length - notes.length + at] ?? { line: 0 }, error));
      });
      return sent.length;
    });
    return { problems, remaining };
  }

  private destination(job: ImportJob): Destination {
    const pictures = new PendingMedia(this.sources, this.media);
    const finder = new PictureFinder(job.path);
    const namePicture = async (picture: string): Promise<string> => {
      const source = await finder.find(picture);
      // A dry run must spell the name as an earlier import stored it, to see that the note is there.
      return job.change ? pictures.picture(source, job.change) : pictures.foreseenPicture(source);
    };
    return { find: memoize((name: string) => this.findNoteType(name, job)), namePicture };
  }

  private async findNoteType(name: string, job: ImportJob): Promise<NoteType> {
    try {
      return await this.noteTypes.get(name);
    } catch (error) {
      if (!(error instanceof InputError) || name === job.modelName) throw error;
      throw new InputError(
        `${error.message} Name it in model_name, or first make ${quote(name)} with createModel.`,
      );
    }
  }

  private async findMissingMedia(drafts: Draft[], mention: RegExp): Promise<Problem[]> {
    const named = drafts.filter(({ fields }) => fields.some((field) => mention.test(field)));
    if (named.length === 0) return [];
    const present = new Set((await allMediaNames(this.collection)).map(mediaKey));
    const isShown = (source: string): boolean =>
      /^(https?|data):/i.test(source) || keysOfSource(source).some((key) => present.has(key));
    return named
      .filter(({ fields }) => !fields.flatMap(sourcesIn).some(isShown))
      .map((draft) =>
        problemAt(draft, 'Its picture or sound is not in the collection. Add it with storeMediaFile.'),
      );
  }

  /** Tells new notes from those that the collection or an earlier line already has. */
  private async sort(drafts: Checked[]): Promise<Sorted> {
    const known = new Map(drafts.map(({ noteType }) => [noteType.name, new KnownNotes<string>()]));
    const alike = await this.collection.notesWithFronts(
      uniq(drafts.map(({ noteType }) => noteType.id)),
      drafts.map(({ fields }) => fields[0] ?? ''),
    );
    for await (const note of eachNote(this.collection, alike)) {
      known.get(note.modelName)?.add(fieldsOf(note), `note ${note.noteId}`);
    }
    const sorted: Sorted = { fresh: [], skippedLines: [], notices: [] };
    for (const draft of drafts) {
      await yieldIfBusy();
      const { line, sheet, fields } = draft;
      const ofType = known.get(draft.noteType.name);
      if (ofType?.withAllFields(fields)) {
        sorted.skippedLines.push(line);
        continue;
      }
      const namesake = ofType?.withFront(fields);
      if (namesake) {
        const reason = `Added, though ${namesake} has the same front, ${quote(fields[0])}, with another back.`;
        sorted.notices.push(problemAt(draft, reason));
      }
      ofType?.add(fields, `line ${line}${sheet ? ` of ${quote(sheet)}` : ''}`);
      sorted.fresh.push(draft);
    }
    return sorted;
  }
}

const countCards = (draft: Draft): number => cardOrdinals(draft.noteType, namedFields(draft)).length;

function refuseUnfit(draft: Draft): void {
  const [type, fields] = [draft.noteType, namedFields(draft)];
  const problem = blankProblem(type, fields) ?? gapProblem(type, fields) ?? noCardProblem(type, fields);
  if (problem) throw new InputError(problem);
}

/** Names the first few of the file's tags that had to be altered. */
function tagAdvice(drafts: Draft[]): string | undefined {
  const tags = new Set(drafts.flatMap((draft) => draft.tags));
  return cleanTags([...tags].filter((tag) => cleanTags([tag]).message).slice(0, 3)).message;
}
