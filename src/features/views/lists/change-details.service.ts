import { Injectable } from '@nestjs/common';
import { groupBy } from 'es-toolkit';
import { type Collection, Collections, dayOf, fieldsOf, noteIds, type Source } from '../../../collection';
import { AnkimcpError } from '../../../errors';
import { type ChangeRecord, Kinds, Records, sourceOf, type Thing, valuesNamed } from '../../../journal';
import { CardsService, wordsOf } from '../../cards';
import type { Replies, RequestFor } from '../protocol';
import { differencesOf, type FirstDay } from './differences';
import type { ChangedThing } from './protocol';

const THINGS_PER_PAGE = 20;

/** What the journal has on one note, card or deck. It may be there under several kinds. */
interface Subject {
  noun: string;
  source: Source;
  key: unknown;
  things: Thing[];
}

/** What the collection can add to a record, if it is open. */
interface Context {
  names: Map<string, string>;
  firstDay?: FirstDay;
}

/** The before and after of a change, for the Changes page. */
@Injectable()
export class ChangeDetails {
  constructor(
    private readonly records: Records,
    private readonly kinds: Kinds,
    private readonly collections: Collections,
  ) {}

  async page({ changeId, offset }: RequestFor<'change'>): Promise<Replies['change']> {
    const record = await this.records.load(changeId);
    const all = this.subjectsOf(record);
    const subjects = all.slice(offset, offset + THINGS_PER_PAGE);
    const contexts: Partial<Record<Source, Context>> = {};
    for (const { source } of subjects) contexts[source] ??= await this.contextOf(record, source, subjects);
    return {
      total: all.length,
      things: subjects.map((subject) => describe(subject, contexts[subject.source])),
    };
  }

  private subjectsOf({ things }: ChangeRecord): Subject[] {
    const nounOf = ({ kind }: Thing): string | undefined => this.kinds.all.get(kind)?.noun;
    const groups = groupBy(
      things.filter(nounOf),
      (thing) => `${nounOf(thing)} ${thing.place} ${JSON.stringify(thing.key)}`,
    );
    return Object.values(groups).map((group) => {
      const first = group[0] as Thing;
      return { noun: nounOf(first) ?? '', source: sourceOf(first), key: first.key, things: group };
    });
  }

  private async contextOf(
    { places }: ChangeRecord,
    source: Source,
    subjects: Subject[],
  ): Promise<Context | undefined> {
    const collection = this.collections.get(source);
    const idsOf = (noun: string): number[] =>
      subjects.flatMap((each) =>
        each.source === source && each.noun === noun && typeof each.key === 'number' ? each.key : [],
      );
    try {
      if ((await collection.identify()) !== places[source]) return undefined;
      const [notes, cards, firstDay] = await Promise.all([
        collection.call('notesInfo', { query: noteIds(idsOf('note')) }),
        this.collections.resolve(CardsService, source).then((service) => service.find(idsOf('card'))),
        firstDayOf(collection),
      ]);
      const names = new Map([
        ...notes.flatMap((note) => (note ? [[`note ${note.noteId}`, wordsOf(fieldsOf(note))] as const] : [])),
        ...cards.map((card) => [`card ${card.cardId}`, wordsOf(fieldsOf(card))] as const),
      ]);
      return { names, firstDay };
    } catch (error) {
      // The record can be read while Anki is closed.
      if (error instanceof AnkimcpError) return undefined;
      throw error;
    }
  }
}

async function firstDayOf(collection: Collection): Promise<FirstDay> {
  const [today, rollover] = await Promise.all([
    collection.call('dayNumber'),
    collection.call('rolloverHour'),
  ]);
  return today === null ? undefined : dayOf(Date.now(), rollover) - today;
}

function describe({ noun, key, things }: Subject, context: Context | undefined): ChangedThing {
  const state = { ...things[0]?.before, ...things[0]?.after };
  const fields = valuesNamed<string>('field', state).map(([, html]) => html);
  const ownName = [state.name, key].find((name) => typeof name === 'string');
  const recordedName = noun === 'note' && fields.length > 0 ? wordsOf(fields) : ownName;
  const name = context?.names.get(`${noun} ${String(key)}`) ?? recordedName;
  const fate = fateOf(things);
  return {
    noun,
    name,
    fate,
    differences:
      fate === 'unknown'
        ? []
        : things.flatMap(({ before, after }) => differencesOf(before, after ?? null, context?.firstDay)),
  };
}

function fateOf(things: Thing[]): ChangedThing['fate'] {
  if (things.some(({ after }) => after === undefined)) return 'unknown';
  if (things.every(({ before }) => !before)) return 'added';
  return things.every(({ after }) => !after) ? 'deleted' : 'changed';
}
