import { Injectable } from '@nestjs/common';
import type { NewNote } from '../../anki/actions/notes';
import { type Deck, DEFAULT_DECK_ID } from '../../anki/decks';
import { allOf, noteIds } from '../../anki/search';
import { InputError } from '../../errors';
import { quote, suggest } from '../../toolkit';
import { DecksService, requireDeck } from '../decks/decks.service';
import { MediaSources } from '../media/media-sources.service';
import { MediaService } from '../media/media.service';
import { type NoteType, substitutionNote } from '../note-types/note-type';
import { NoteTypesService } from '../note-types/note-types.service';
import type { AddRequest, AddResult, NoteOutcome } from './adding';
import { type Draft, draftNote } from './draft';
import { previewOf } from './note-checks';
import { NoteSender, RECENT_NOTES, type Sent } from './note-sender.service';
import { PendingMedia } from './pending-media';
import { SimilarNotes } from './similar-notes.service';

const MAX_LISTED_FAULTS = 10;

interface Target {
  deckName: string;
  allDecks: Deck[];
  options: NewNote['options'];
  /** Only in a dry run, which carries on so as to find every other problem too. */
  problem?: string;
}

@Injectable()
export class NoteAdder {
  constructor(
    private readonly decks: DecksService,
    private readonly types: NoteTypesService,
    private readonly sources: MediaSources,
    private readonly media: MediaService,
    private readonly sender: NoteSender,
    private readonly similar: SimilarNotes,
  ) {}

  /** A malformed note stops the whole call. One that Anki would refuse, such as a duplicate, fails alone. */
  async add(request: AddRequest): Promise<AddResult> {
    const { dryRun, skipSimilar, change } = request;
    const [target, type, recentIds, similarityNotice] = await Promise.all([
      this.targetOf(request),
      this.types.get(request.modelName),
      this.sender.recentIds(),
      skipSimilar ? undefined : this.similar.refresh(),
    ]);

    const media = new PendingMedia(this.sources, this.media, change);
    const drafts: Draft[] = [];
    for (const index of request.notes.keys()) drafts.push(await draftNote(request, index, type, media));
    const faults = faultsOf(drafts);
    if (faults.length > 0 && !dryRun) throw refusal(faults);

    const sound = drafts.filter(({ malformed, unfit }) => malformed.length + unfit.length === 0);
    if (!dryRun) for (const draft of sound) draft.fields = await draft.storeMedia();
    const { deckName, options } = target;
    const notes = sound.map(({ fields, tags }) => ({
      deckName,
      modelName: type.name,
      fields,
      tags,
      options,
    }));
    change?.expectNotes(allOf(RECENT_NOTES, `-${noteIds(recentIds)}`));
    const [, sent] = await Promise.all([
      skipSimilar ? undefined : this.similar.confirm(sound),
      dryRun ? this.sender.rehearse(notes, type.fields[0] ?? '') : this.sender.send(notes, recentIds),
    ]);
    change?.added({ wholeNotes: sent.flatMap(({ noteId }) => noteId ?? []) });

    const outcomes = drafts.map((draft) => outcomeOf(draft, sent[sound.indexOf(draft)]));
    if (!skipSimilar) this.similar.annotate(outcomes, drafts);
    if (dryRun) addPreviews(outcomes, drafts, type, deckName);
    const notices = [
      substitutionNote(type),
      ...overrideNotices(type, target),
      ...drafts.flatMap((draft) => draft.notices),
      similarityNotice,
    ];
    return {
      deckName: target.problem ? request.deckName : deckName,
      modelName: type.name,
      outcomes,
      notices: notices.filter((notice) => notice !== undefined),
      problems: target.problem ? [target.problem, ...faults] : faults,
    };
  }

  private async targetOf({ deckName, duplicates, dryRun }: AddRequest): Promise<Target> {
    const [home, decks] = await Promise.all([this.decks.findHome(deckName), this.decks.all()]);
    // Anki finds no duplicate in a deck that does not exist, and does not say why.
    const scope = duplicates?.duplicateScopeOptions;
    const scopeDeck = scope?.deckName?.trim() ? requireDeck(scope.deckName, decks).name : undefined;
    const options = { ...duplicates, duplicateScopeOptions: scope && { ...scope, deckName: scopeDeck } };
    if (home) return { deckName: home.name, allDecks: decks, options };

    const names = decks.map(({ name }) => name);
    const problem = `There is no deck ${quote(deckName)}. ${suggest(deckName, names)} createDeck makes a new one.`;
    if (!dryRun) throw new InputError(problem);
    return {
      deckName: decks.find(({ id }) => id === DEFAULT_DECK_ID)?.name ?? deckName,
      allDecks: decks,
      options,
      problem,
    };
  }
}

function overrideNotices({ templates }: NoteType, { deckName, allDecks }: Target): string[] {
  return templates.flatMap(({ name, deckId }) => {
    const deck = allDecks.find(({ id }) => id === deckId);
    if (!deck || deck.name === deckName) return [];
    return `The template ${quote(name)} has a deck override, so its cards go to ${quote(deck.name)}.`;
  });
}

/** Notes with the same fault are named together. */
function faultsOf(drafts: Draft[]): string[] {
  if (drafts.length === 1) return drafts.flatMap(({ malformed }) => malformed);
  const indexes = new Map<string, number[]>();
  for (const { index, malformed } of drafts) {
    for (const fault of malformed) indexes.set(fault, [...(indexes.get(fault) ?? []), index]);
  }
  return Array.from(indexes, ([fault, its]) => `notes[${its.join(', ')}]: ${fault}`);
}

function refusal(faults: string[]): InputError {
  const rest = faults.length > MAX_LISTED_FAULTS ? ['There are more; dry_run lists them all.'] : [];
  return new InputError(['Nothing was added.', ...faults.slice(0, MAX_LISTED_FAULTS), ...rest].join('\n'));
}

function outcomeOf({ index, malformed, unfit }: Draft, sent: Sent | undefined): NoteOutcome {
  return { index, ...(sent ?? { status: 'failed', error: [...malformed, ...unfit].join('\n') }) };
}

function addPreviews(outcomes: NoteOutcome[], drafts: Draft[], type: NoteType, deckName: string): void {
  for (const { index, fields, tags } of drafts) {
    const outcome = outcomes[index];
    if (outcome && outcome.status !== 'failed') outcome.cards = previewOf(type, { fields, tags, deckName });
  }
}
