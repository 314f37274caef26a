import { difference, sumBy } from 'es-toolkit';
import { z } from 'zod';
import {
  Collection,
  type CardFacts,
  eachNote,
  fieldEntries,
  type NoteType,
  whyNoMatch,
} from '../../../collection';
import { cardOrdinals } from '../../../content/template';
import { InputError } from '../../../errors';
import {
  count,
  defineWrite,
  nonBlank,
  prose,
  quote,
  sentences,
  success,
  Tool,
  unchanged,
} from '../../../toolkit';
import type { Input, PlanOf } from '../../../toolkit';
import { force, mentionNoteIds, requireQuery } from '../../cards';
import {
  BlankCards,
  blankCardsOutput,
  NoteTypesService,
  ONE_WAY_SYNC,
  substitutionNote,
} from '../../note-types';
import { ankiHubWarning } from '../../tags';
import { wholeCards } from '../deleted/whole-cards.kind';
import { SimilarNotes } from '../similar-notes.service';
import { checkOldNames, mapNames } from './mapping';
import { cardsByNote, typeOfNotes } from './type-of-notes.kind';

const MAX_NAMED_FIELDS = 8;

const nameMap = z.record(z.string(), z.string()).optional();

const tool = defineWrite({
  name: 'change_note_type',
  title: 'Change the type of notes',
  description:
    'Give matching notes another type, keeping their history, such as to add reverse cards. Maps are old name to new. Use dry_run first: it names what would be lost. Forces a one-way sync.',
  effect: 'change',
  needs: 'editing of note types',
  idempotent: true,
  toolsets: ['note-types', 'anki'],
  input: { query: z.string(), to: nonBlank, field_map: nameMap, template_map: nameMap, force },
  output: {
    success,
    matched: z.number(),
    updated: z.number(),
    cards_added: z.number(),
    lost: z.object({
      fields: z.record(z.string(), z.number()).describe('The notes with text in each'),
      cards: z.number(),
      reviews: z.number(),
    }),
    ...blankCardsOutput,
    message: prose,
  },
});

/** The notes of one old type. */
interface Group {
  from: NoteType;
  notes: number[];
  fields: number[];
  templates: number[];
}

interface Outlook {
  groups: Group[];
  lostFields: Map<string, number>;
  lostCards: CardFacts[];
  blanks: BlankCards;
  added: number;
}

@Tool(tool)
export class ChangeNoteTypeTool {
  constructor(
    private readonly collection: Collection,
    private readonly types: NoteTypesService,
    private readonly similar: SimilarNotes,
  ) {}

  async plan(input: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    const query = requireQuery(input.query);
    await this.collection.call('requireOwnActions', { job: "Changing a note's type" });
    const [to, matches] = await Promise.all([
      this.types.get(input.to),
      this.collection.call('findNotes', { query }),
    ]);
    const { groups, lostFields, lostCards, blanks, added } = await this.foresee(matches, to, input);
    const notes = groups.flatMap((group) => group.notes);
    const preview = {
      ...{ matched: matches.length, updated: notes.length, cards_added: added },
      lost: {
        fields: Object.fromEntries([...lostFields].slice(0, MAX_NAMED_FIELDS)),
        cards: lostCards.length,
        reviews: sumBy(lostCards, ({ reps }) => reps),
      },
    };
    if (matches.length === 0)
      return unchanged({ ...preview, message: await whyNoMatch(this.collection, query) });
    if (notes.length === 0) return unchanged({ ...preview, message: 'They all have this type already.' });
    const blank = await blanks.report(this.collection, input.force);
    const studied = lostCards.filter(({ reps }) => reps > 0).length;
    if (studied > 0 && !input.force)
      throw new InputError(
        `This would delete ${count(lostCards.length, 'card')}, ${studied} of them studied, for which the new type has no place. Use template_map or, if the user agrees, pass force.`,
      );
    const warning = sentences(blank.warning, ONE_WAY_SYNC, ...groups.map(({ from }) => ankiHubWarning(from)));
    const unnamed = lostFields.size - MAX_NAMED_FIELDS;
    return {
      summary: async () =>
        `Changed the type of ${await mentionNoteIds(this.collection, notes)} to ${quote(to.name)}`,
      touches: [...typeOfNotes.of(notes), ...wholeCards.of(lostCards.map((card) => card.id))],
      preview: {
        ...{ ...preview, ...blank, warning },
        message: sentences(
          substitutionNote(to),
          unnamed > 0 && `The text of ${count(unnamed, 'more field')} is lost too.`,
        ),
      },
      apply: async () => {
        for (const note of notes) this.similar.forget(note);
        await Promise.all(
          groups.map(({ from, ...group }) =>
            this.collection.call('changeNoteType', { ...group, fromType: from.id, toType: to.id }),
          ),
        );
      },
    };
  }

  private async foresee(matches: number[], to: NoteType, input: Input<typeof tool>): Promise<Outlook> {
    const outlook: Outlook = {
      groups: [],
      lostFields: new Map(),
      lostCards: [],
      blanks: new BlankCards(),
      added: 0,
    };
    const cards = await cardsByNote(this.collection, matches);
    let refusal: InputError | undefined;
    for await (const note of eachNote(this.collection, matches)) {
      if (note.modelName === to.name) continue;
      let group = outlook.groups.find(({ from }) => from.name === note.modelName);
      if (!group)
        outlook.groups.push((group = groupFor(await this.types.getExactly(note.modelName), to, input)));
      group.notes.push(note.noteId);

      const old = fieldEntries(note);
      for (const [i, [name, text]] of old.entries())
        if (text.trim() && !group.fields.includes(i))
          outlook.lostFields.set(name, (outlook.lostFields.get(name) ?? 0) + 1);
      const values = Object.fromEntries(
        to.fields.map((name, i) => [name, old[group.fields[i] ?? -1]?.[1] ?? '']),
      );
      const own = cards[note.noteId] ?? [];
      const placeOf = (ord: number): number => newOrdinal(ord, group, to);
      const places = own.map(({ ord }) => placeOf(ord));
      const before = { type: group.from, fields: Object.fromEntries(old) };
      outlook.blanks.see(note, before, { type: to, fields: values }, placeOf);
      const wanted = cardOrdinals(to, values);
      outlook.lostCards.push(...own.filter((_, i) => places[i] === -1));
      outlook.added += difference(wanted, places).length;
      if (places.every((place) => place === -1))
        refusal ??= new InputError(
          `Note ${note.noteId} would lose all its cards. Map one with template_map, or narrow the query.`,
        );
    }
    if (outlook.groups.length > 0) {
      checkOldNames(
        'field',
        input.field_map,
        outlook.groups.flatMap(({ from }) => from.fields),
      );
      checkOldNames(
        'template',
        input.template_map,
        outlook.groups.flatMap(({ from }) => namesOf(from)),
      );
    }
    if (refusal) throw refusal;
    return outlook;
  }
}

const namesOf = ({ templates }: NoteType): string[] => templates.map(({ name }) => name);

function groupFor(from: NoteType, to: NoteType, input: Input<typeof tool>): Group {
  const hasCloze = from.isCloze || to.isCloze;
  if (hasCloze && Object.keys(input.template_map ?? {}).length > 0)
    throw new InputError('template_map cannot be used with a cloze type, where each card keeps its number.');
  return {
    ...{ from, notes: [] },
    fields: mapNames('field', from.fields, to.fields, input.field_map),
    templates: hasCloze ? [] : mapNames('template', namesOf(from), namesOf(to), input.template_map),
  };
}

/** -1 for a card that is deleted. */
function newOrdinal(ord: number, { from, templates }: Group, to: NoteType): number {
  if (to.isCloze) return ord;
  if (from.isCloze) return ord < to.templates.length ? ord : -1;
  return templates.indexOf(ord);
}
