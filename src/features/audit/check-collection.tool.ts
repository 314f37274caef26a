import { isEqual, sumBy } from 'es-toolkit';
import { z } from 'zod';
import {
  allOf,
  Collection,
  eachNote,
  eachNoteMatching,
  fieldsOf,
  homelessCards,
  whyNoMatch,
} from '../../collection';
import type { DeckRecord } from '../../collection';
import { fieldText, withoutSounds } from '../../content/text';
import { defineTool, type Input, type Output, prose, sentences, shortened, Tool } from '../../toolkit';
import { cardsByNote } from '../notes';
import { allNoteTypes, emptyDecks, startMediaUse } from './leftovers';
import { NoteFindings } from './note-findings';
import { presetFindings } from './preset-findings';

const EXAMPLES = { count: 3, copies: 5, characters: 60 };
/** Anki tags a card at 8 lapses by default. The tag can be removed, and imported cards never had it. */
const LEECHES = 'tag:leech or prop:lapses>=8';

const finding = z.object({ count: z.number(), examples: z.array(z.unknown()), fix: z.string().optional() });
type Finding = z.output<typeof finding>;

const tool = defineTool({
  name: 'check_collection',
  title: 'Audit the collection',
  description:
    'Find duplicates, empty cards and decks, missing and unused media, long cards, leeches and harmful options.',
  effect: 'read',
  input: { query: z.string().optional() },
  output: { notes: z.number(), findings: z.record(z.string(), finding), message: prose },
});

@Tool(tool)
export class CheckCollectionTool {
  constructor(private readonly collection: Collection) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const query = input.query?.trim() || undefined;
    const [notes, types, records] = await Promise.all([
      this.collection.call('findNotes', { query: query ?? allOf() }),
      allNoteTypes(this.collection),
      this.collection.call('deckRecords'),
    ]);
    const [media, found, inScope] = [
      await startMediaUse(this.collection, types),
      new NoteFindings(types),
      new Set(notes),
    ];
    // Any note may be the one that uses a file.
    const read =
      query && media.hasCandidates
        ? eachNoteMatching(this.collection, allOf())
        : eachNote(this.collection, notes);
    for await (const note of read) {
      media.see(note, inScope.has(note.noteId));
      if (inScope.has(note.noteId)) found.see(note);
    }
    const missing = [...media.missing].map(([file, note_id]) => ({ file: shortened(file, 255), note_id }));
    const empty = await emptyDecks(this.collection, records, types);
    return {
      notes: notes.length,
      findings: {
        duplicates: await this.duplicates(found.duplicates),
        empty_cards: await this.emptyCards(inScope),
        homeless_cards: await this.homeless(query),
        missing_media: listing(
          missing,
          'storeMediaFile with that filename, or update_notes to drop the reference',
        ),
        unused_media: listing(await media.unused(this.collection), cleaning('unused_media')),
        long_cards: await this.ofNotes(
          found.long.sort((a, b) => b.characters - a.characters),
          'update_notes to shorten each to one fact, and addNotes for the rest',
        ),
        leeches: await this.leeches(query),
        empty_decks: listing(
          empty.map(({ name }) => name),
          cleaning('empty_decks'),
        ),
        presets: await this.presets(records, query),
      },
      message:
        query &&
        (notes.length === 0
          ? await whyNoMatch(this.collection, query)
          : 'unused_media and empty_decks are of the whole collection.'),
    };
  }

  private async duplicates(groups: number[][]): Promise<Finding> {
    const shown = groups.slice(0, EXAMPLES.count);
    const cards = await cardsByNote(this.collection, shown.flat());
    const texts = await this.textsOf(shown.map(([first = 0]) => first));
    const examples = shown.map((group, i) => ({
      text: texts[i],
      copies: group.length,
      notes: group
        .map((note_id) => ({ note_id, reviews: sumBy(cards[note_id] ?? [], ({ reps }) => reps) }))
        .sort((a, b) => b.reviews - a.reviews)
        .slice(0, EXAMPLES.copies),
    }));
    const spare = await Promise.all(
      examples.map(({ notes }) => this.copiesOfFirst(notes.map(({ note_id }) => note_id))),
    );
    const fix =
      sentences(
        'Only their first fields need match, so compare them with notesInfo.',
        spare.flat().length > 0 &&
          `These say the same as a more reviewed note: deleteNotes ${JSON.stringify({ notes: spare.flat() })}`,
      ) ?? '';
    return { ...listing(examples, fix), count: groups.length };
  }

  /** Two words that are spelt alike are no copies, so only notes that agree in every field are offered. */
  private async copiesOfFirst(notes: number[]): Promise<number[]> {
    const infos = await this.collection.call('notesInfo', { notes });
    const [first, ...others] = infos.map((note) => note && fieldsOf(note).map(fieldText));
    return notes.slice(1).filter((_, i) => isEqual(others[i], first));
  }

  private async emptyCards(inScope: Set<number>): Promise<Finding> {
    const notes = (await this.collection.call('emptyCards')).filter(({ note }) => inScope.has(note));
    const rows = notes.map(({ note, cards }) => ({ note, cards: cards.length }));
    return {
      ...(await this.ofNotes(rows, cleaning('empty_cards'))),
      count: sumBy(rows, ({ cards }) => cards),
    };
  }

  private async homeless(scope: string | undefined): Promise<Finding> {
    const all = await homelessCards(this.collection);
    const query = scope ? allOf(scope, all.query) : all.query;
    const cards = scope ? await this.collection.call('findCards', { query }) : all.cards;
    return listing(
      cards.map((card_id) => ({ card_id })),
      `changeDeck ${JSON.stringify({ query, deck: 'Recovered' })}, since their deck is gone and Anki never asks them`,
    );
  }

  private async leeches(query: string | undefined): Promise<Finding> {
    const notes = await this.collection.call('findNotes', { query: allOf(query, LEECHES) });
    const fix = `weak_cards ${JSON.stringify({ query: LEECHES })}, then update_notes to rewrite them, or suspend`;
    return this.ofNotes(
      notes.map((note) => ({ note })),
      fix,
    );
  }

  private async presets(records: DeckRecord[], query: string | undefined): Promise<Finding> {
    const [known, isFsrsOn, cards] = await Promise.all([
      this.collection.call('allPresets'),
      this.collection.call('isFsrsOn'),
      query === undefined ? undefined : this.collection.call('findCards', { query }),
    ]);
    const byDeck = cards && (await this.collection.call('getDecks', { cards }));
    const relevant = records.filter(({ name }) => !byDeck || Object.hasOwn(byDeck, name));
    return listing(
      presetFindings(relevant, known, isFsrsOn),
      'set_deck_options with that deck and the values in set',
    );
  }

  private async ofNotes(rows: { note: number }[], fix: string): Promise<Finding> {
    const shown = rows.slice(0, EXAMPLES.count);
    const texts = await this.textsOf(shown.map(({ note }) => note));
    const examples = shown.map(({ note, ...rest }, i) => ({ note_id: note, text: texts[i], ...rest }));
    return { ...listing(examples, fix), count: rows.length };
  }

  private async textsOf(notes: number[]): Promise<string[]> {
    const infos = await this.collection.call('notesInfo', { notes });
    return infos.map((note) =>
      shortened(withoutSounds(fieldText((note && fieldsOf(note)[0]) ?? '')), EXAMPLES.characters),
    );
  }
}

const cleaning = (kind: string): string => `clean_collection ${JSON.stringify({ kinds: [kind] })}`;

function listing(all: unknown[], fix: string): Finding {
  return { count: all.length, examples: all.slice(0, EXAMPLES.count), fix: all.length > 0 ? fix : undefined };
}
