import { groupBy, minBy } from 'es-toolkit';
import {
  type AnkiPackage,
  dataOf,
  dayOf,
  DEFAULT_ROLLOVER,
  dueAtHome,
  FIELD_SEPARATOR,
  QUEUE,
} from '../../anki';
import type { CardRow, NoteRow, ReviewRow } from '../../anki';
import { MIB } from '../../config/limits';
import type { SheetFiles } from '../../content/css/cascade';
import { hasScripts } from '../../content/reviewer';
import type { CardDesign } from '../../content/template';
import type { RenderedCard } from '../../content/text';
import { InputError } from '../../errors';
import { cardsOfNote } from '../../formats/parsing/cards';
import { PlainReader } from '../../formats/parsing/plain-reader';
import { buildCard, type CardDraft } from '../store';
import { fromAnkiLog } from './histories';
import { ESTIMATED_MEMORY, NO_PLACE, UNRUN_SCRIPTS } from './move';
import { type Clock, estimateMemory, isNew, toStoreSchedule } from './schedules';
import { type Sides, storeDeckOf, textOf, WITHOUT_MEDIA, withoutMedia } from './sides';
import { PLAIN_NOTE_TYPE } from './store-to-package';

/** A card that is ready for the store, and what it had to leave behind. */
export interface Arrival {
  draft: CardDraft;
  losses: (string | false)[];
}

const MAX_CSS_BYTES = 32 * MIB;
/** Anki allows an interval of a hundred years. Twice that is no date that it gave. */
const FURTHEST_DUE = { days: 73_000, seconds: 8_000_000_000 };

// What the reading of a card writes for an assistant, and means nothing in the store.
const LONG_FOLD = /\[folded: [^\]\n]*, in notesInfo\]\n?/g;
const TYPE_IN_BOX = /\[type the answer\]/g;

/** Reads a package's cards as text, with their schedules and reviews. It needs no Anki. */
export class PackageReader {
  private readonly cards: Record<number, CardRow[]>;
  private readonly logs: Record<number, ReviewRow[]>;
  private readonly decks: Map<number, string>;
  private readonly types: Map<number, CardDesign & { fields: string[] }>;
  private readonly clock: Clock;

  private constructor(
    private readonly opened: AnkiPackage,
    private readonly plainly: PlainReader,
  ) {
    const { catalogue } = opened;
    this.cards = groupBy(opened.cards(), (card) => card.nid);
    this.logs = groupBy(opened.reviews(), (review) => review.cid);
    this.decks = new Map(catalogue.decks().map(({ id, name }) => [id, name]));
    const types = catalogue
      .noteTypes()
      .map((type) => ({ fields: type.fields, id: type.id, ...catalogue.design(type) }));
    this.types = new Map(types.map((type) => [type.id, type]));
    const now = new Date();
    const today = dayOf(now.getTime(), DEFAULT_ROLLOVER) - opened.firstDay();
    this.clock = { now, today, rollover: DEFAULT_ROLLOVER };
  }

  static async of(opened: AnkiPackage): Promise<PackageReader> {
    // A template's style sheets decide which of its text shows.
    const sheets: SheetFiles = {};
    let bytes = 0;
    for (const [name, read] of opened.media) {
      if (!name.endsWith('.css')) continue;
      const sheet = await read();
      if ((bytes += sheet.length) > MAX_CSS_BYTES)
        throw new InputError(
          `The package's style sheets are over the limit of ${MAX_CSS_BYTES / MIB} MiB. Import it into Anki.`,
        );
      sheets[name] = Buffer.from(sheet).toString();
    }
    return new PackageReader(opened, new PlainReader(undefined, sheets));
  }

  /** Each with its place in the package, in the order in which Anki would offer their new cards. */
  notes(): (NoteRow & { line: number })[] {
    const positionOf = ({ id }: NoteRow): number => {
      const first = minBy((this.cards[id] ?? []).filter(isNew), dueAtHome);
      return first ? dueAtHome(first) : 0;
    };
    return this.opened
      .notes()
      .map((note, at) => ({ ...note, line: at + 1, position: positionOf(note) }))
      .sort((a, b) => a.position - b.position);
  }

  typeOf({ mid }: NoteRow): string | undefined {
    return this.types.get(mid)?.name;
  }

  /** For each of the note's cards, the card or why it cannot come. `parent` goes above the package's decks. */
  async read(note: NoteRow, parent?: string): Promise<(Arrival | InputError)[]> {
    const [type, rows] = [this.types.get(note.mid), this.cards[note.id]];
    if (!type || !rows) return [new InputError('The package lacks its note type or its cards.')];
    const values = note.flds.split(FIELD_SEPARATOR);
    const content = {
      fields: Object.fromEntries(type.fields.map((name, at) => [name, values[at] ?? ''])),
      tags: note.tags.split(' ').filter(Boolean),
      deckName: this.deckOf(rows[0]),
    };
    const rendering = cardsOfNote(type, content, this.plainly.patience);

    const arrivals: (Arrival | InputError)[] = [];
    for (const row of rows.toSorted((a, b) => a.ord - b.ord)) {
      try {
        const card = (await rendering).find(({ ord }) => ord === row.ord);
        if (!card) throw new InputError('Its question is empty, in Anki too.');
        arrivals.push(await this.arrivalOf(note, row, card, parent));
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        arrivals.push(error);
      }
    }
    return arrivals;
  }

  private async arrivalOf(
    note: NoteRow,
    row: CardRow,
    card: RenderedCard,
    parent?: string,
  ): Promise<Arrival> {
    const [first = '', second = ''] = note.flds.split(FIELD_SEPARATOR);
    const isOurs = note.mid === PLAIN_NOTE_TYPE.id && !/<(?!br>)|\[sound:/.test(note.flds);
    const { sides, losses } = isOurs
      ? { sides: { front: textOf(first).trim(), back: textOf(second).trim() }, losses: [] }
      : await this.textOf(card);
    if (!sides.front || !sides.back) throw new InputError('One of its sides shows no text.');

    const due = dueAtHome(row);
    const scheduled = { type: row.type, due, interval: row.ivl, left: row.left };
    if (!isNew(row) && !isBelievable(scheduled))
      throw new InputError('Its due date is damaged. Run Check Database in Anki.');
    const reviews = fromAnkiLog(this.logs[row.id]);
    const [stability, difficulty] = dataOf(row).memory ?? [];
    const known = stability && difficulty ? { stability, difficulty } : undefined;
    const memory = isNew(row) ? undefined : (known ?? (await estimateMemory(scheduled, reviews)));
    const draft = {
      ...{ ...sides, card_id: row.id, deck: under(parent, this.deckOf(row)) },
      ...{ reviews, reps: Math.max(row.reps, reviews.length), suspended: row.queue === QUEUE.suspended },
      schedule: toStoreSchedule(scheduled, reviews, memory, this.clock),
    };
    // Throws for text that the store cannot hold.
    buildCard(draft, this.clock.now);

    const hasExtras = !isOurs || note.tags.trim() !== '' || row.flags !== 0;
    return { draft, losses: [hasExtras && NO_PLACE, ...losses, !isNew(row) && !known && ESTIMATED_MEMORY] };
  }

  /** What a person would see of the card. */
  private async textOf(card: RenderedCard): Promise<{ sides: Sides; losses: Arrival['losses'] }> {
    this.plainly.expect([card], true);
    const question = await this.plainly.read(card);
    const answer = await this.plainly.read(card, question);
    const [front = '', back = ''] = [question, answer].map(({ text }) =>
      text.replace(LONG_FOLD, '').replace(TYPE_IN_BOX, '').trim(),
    );
    const sides = withoutMedia({ front, back });
    const losses = [
      (sides.front !== front || sides.back !== back) && WITHOUT_MEDIA,
      answer.text.search(LONG_FOLD) >= 0 && 'Long or pictured parts of the answer that open on a click.',
      (hasScripts(card, 'question') || hasScripts(card, 'answer')) && UNRUN_SCRIPTS,
    ];
    return { sides, losses };
  }

  private deckOf(card?: CardRow): string {
    return this.decks.get(card?.odid || (card?.did ?? 0)) ?? 'Default';
  }
}

function under(parent: string | undefined, deck: string): string {
  if (!parent || deck.split('::')[0] === parent) return storeDeckOf(deck);
  return deck === 'Default' ? parent : `${parent}::${deck}`;
}

function isBelievable({ due, interval }: { due: number; interval: number }): boolean {
  const isTime = due > 1_000_000_000 && due < FURTHEST_DUE.seconds;
  return (isTime || Math.abs(due) < FURTHEST_DUE.days) && Math.abs(interval) < FURTHEST_DUE.days;
}
