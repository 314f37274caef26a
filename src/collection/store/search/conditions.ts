import { clamp, memoize } from 'es-toolkit';
import { type RawBuilder, sql } from 'kysely';
import type { InputError } from '../../../errors';
import { quote } from '../../../wording';
import { CARD_TYPE, QUEUE } from '../../actions/cards';
import { FIELD_SEPARATOR } from '../../apkg/rows';
import { notInStore } from '../../collection';
import { DAY_MS } from '../../days';
import { tagsOf } from '../notes';
import { learnAhead } from '../queue';
import { forgettingCurve } from '../scheduler';
import type { Session, StoredType } from '../session';
import type { Note } from '../tables';
import { invalid, parseSearch, type Search, translate } from './parse';
import { nameMatcher } from './wildcards';

// A search as SQL, on a card `c` and its note `n`.

type Condition = RawBuilder<unknown>;

/** SQLite takes no longer pattern. */
const MAX_PATTERN_BYTES = 40_000;
/** Anki's keywords that the store lacks. Any other key names a field. */
const LACKING = ['re', 'nc', 'sc', 'w', 'dupe', 'preset', 'has-cd', 'introduced', 'resched'];
const OPPOSITE: Record<string, string> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };

export async function findCards(session: Session, query: string): Promise<number[]> {
  return session.ids(sql`select c.id ${await matching(session, query)}`);
}

/** The `from` and `where` of a query for the cards that match. */
export async function matching(session: Session, query: string): Promise<Condition> {
  const compiler = new Compiler(session);
  const condition = await compiler.compile(parseSearch(query));
  const notes = sql.raw(compiler.readsNotes ? 'join ankimcp_notes n on n.id = c.nid' : '');
  return sql`from ankimcp_cards c ${notes} where ${condition}`;
}

class Compiler {
  readsNotes = false;

  constructor(private readonly session: Session) {}

  async compile(search: Search): Promise<Condition> {
    if ('not' in search) return sql`not (${await this.compile(search.not)})`;
    if ('text' in search) {
      const pattern = `%${likePattern(search.text)}%`;
      return joined([this.like('n.sfld', pattern), this.like('n.flds', pattern)], 'or');
    }
    if ('key' in search) return this.term(search.key, search.value);
    const parts: Condition[] = [];
    for (const part of 'all' in search ? search.all : search.any) parts.push(await this.compile(part));
    return joined(parts, 'all' in search ? 'and' : 'or');
  }

  private term(key: string, value: string): Condition | Promise<Condition> {
    const { session } = this;
    const keyword = key.toLowerCase();
    const daysBack = (days: string): number =>
      session.dayStart(1 - clamp(wholeNumber(key, days), 1, 100_000));
    switch (keyword) {
      case 'nid':
      case 'cid':
      case 'did':
        return session.among(
          `c.${keyword === 'cid' ? 'id' : keyword}`,
          value.split(',').map((id) => wholeNumber(key, id)),
        );
      case 'mid':
        return this.ofTypes([wholeNumber(key, value)]);
      case 'note':
        return this.ofTypes(this.types().flatMap(({ id, name }) => (nameMatcher(value)(name) ? id : [])));
      case 'deck':
        return this.deck(value);
      case 'tag':
        return this.tag(value);
      case 'card':
        return this.template(value);
      case 'is':
        return sql.raw(this.state(value));
      case 'flag':
        if (!/^[0-7]$/.test(value)) throw invalid('`flag:` takes a number from 0 to 7');
        return sql.raw(`c.flags % 8 = ${value}`);
      case 'added':
        return sql`c.id >= ${daysBack(value)}`;
      case 'edited':
        this.readsNotes = true;
        return sql`n.mod >= ${daysBack(value) / 1000}`;
      case 'rated': {
        const [days = '', ease] = value.split(/:(.*)/s);
        return rated(`id >= ${daysBack(days)}`, ease);
      }
      case 'prop':
        return this.property(value);
      default:
        if (LACKING.includes(keyword)) throw lacking(`${key}:`);
        return this.field(key, value);
    }
  }

  private deck(name: string): Condition {
    if (name === '*' || name === 'filtered') return sql.lit(name === '*');
    if (name === 'current') throw lacking('deck:current');
    const matches = nameMatcher(name, { subtree: true });
    const decks = [...this.session.catalogue.decks.values()];
    return this.session.among(
      'c.did',
      decks.flatMap((deck) => (matches(deck.name) ? deck.id : [])),
    );
  }

  /** Neither database can ignore the case of every script, so the tags are matched here. */
  private async tag(name: string): Promise<Condition> {
    if (/^(re|nc):/.test(name)) throw lacking(`tag:${name.slice(0, 3)}`);
    if (name === '*') return sql.lit(true);
    this.readsNotes ||= name === 'none';
    if (name === 'none') return sql`n.tags = ''`;
    const matches = memoize(nameMatcher(name, { subtree: true }));
    const notes = await this.session.rows<Note>(sql`select id, tags from ankimcp_notes where tags <> ''`);
    return this.session.among(
      'c.nid',
      notes.flatMap((note) => (tagsOf(note).some(matches) ? note.id : [])),
    );
  }

  private template(name: string): Condition {
    if (/^\d{1,5}$/.test(name)) return sql`c.ord = ${Math.max(1, Number(name)) - 1}`;
    const matches = nameMatcher(name);
    const each = this.types().flatMap(({ id, tmpls }) =>
      tmpls.flatMap((template, ord) =>
        matches(template.name) ? sql`(${this.ofTypes([id])} and c.ord = ${ord})` : [],
      ),
    );
    return joined(each, 'or');
  }

  /** The pattern has every separator of the note, so that a wildcard cannot leave its field. */
  private field(name: string, value: string): Condition {
    if (/^(re|nc):/.test(value)) throw lacking(`${name}:${value.slice(0, 3)}`);
    const [matches, wanted] = [nameMatcher(name), likePattern(value)];
    const each = this.types().flatMap(({ id, flds }) =>
      flds.flatMap((field) => {
        if (!matches(field.name)) return [];
        const pattern = flds.map((other) => (other === field ? wanted : '%')).join(FIELD_SEPARATOR);
        return sql`(n.mid = ${sql.lit(id)} and ${this.like('n.flds', pattern)})`;
      }),
    );
    return joined(each, 'or');
  }

  private state(name: string): string {
    const { today } = this.session;
    const states: Record<string, string> = {
      new: `c.type = ${CARD_TYPE.new}`,
      learn: `c.type in (${CARD_TYPE.learning}, ${CARD_TYPE.relearning})`,
      review: `c.type in (${CARD_TYPE.review}, ${CARD_TYPE.relearning})`,
      due: `(c.queue = ${QUEUE.review} and c.due <= ${today} or c.queue = ${QUEUE.learning} and c.due <= ${learnAhead(this.session)})`,
      suspended: `c.queue = ${QUEUE.suspended}`,
      buried: `c.queue < ${QUEUE.suspended}`,
      'buried-manually': `c.queue = ${QUEUE.buriedByHand}`,
      'buried-sibling': `c.queue = ${QUEUE.buriedAsSibling}`,
    };
    if (!Object.hasOwn(states, name)) throw invalid(`\`is:\` takes one of ${Object.keys(states).join(', ')}`);
    return states[name] as string;
  }

  private property(term: string): Condition {
    const { session } = this;
    if (/^(cdn|cds|resched)\b/.test(term)) throw lacking(`prop:${/^\w+/.exec(term)?.[0]}`);
    const [, name = '', sign = '', digits, ease] =
      /^([a-z]+)(<=|>=|!=|=|<|>)(-?\d*\.?\d{1,15})(?::(.*))?$/.exec(term) ?? [];
    const value = Number(digits);
    const isWhole = Number.isInteger(value) && (value >= 0 || name === 'due' || name === 'rated');
    const compare = (column: string, bound = value): Condition =>
      sql.raw(`coalesce(${column} ${sign} ${bound}, false)`);

    if (name === 'rated' && isWhole && value <= 0) {
      const [from, until] = [Math.max(value, -100_000), Math.max(value, -100_000) + 1].map((day) =>
        session.dayStart(day),
      );
      const within = `id >= ${from} and id < ${until}`;
      const spans = {
        '<': `id < ${from}`,
        '<=': `id < ${until}`,
        '>': `id >= ${until}`,
        '>=': `id >= ${from}`,
        '=': within,
      };
      return rated(spans[sign as keyof typeof spans] ?? `not (${within})`, ease);
    }
    if (ease === undefined && isWhole && ['ivl', 'reps', 'lapses'].includes(name))
      return compare(`c.${name}`);
    if (ease === undefined && isWhole && name === 'due') return compare(daysUntilDue(session));
    if (ease === undefined && isWhole && name === 'pos')
      return compare(`case when c.type = ${CARD_TYPE.new} then c.due end`);
    if (name === 'ease') return compare('c.factor', Math.round(value * 1000));
    if (name === 's') return compare('c.stability');
    if (name === 'd') return compare('c.difficulty', value * 9 + 1);
    if (name !== 'r') throw invalid(`\`prop:${term}\` is no comparison, such as \`prop:ivl>=10\``);
    // Recall falls as the time since the last review grows, measured in stabilities.
    const { decay, factor } = forgettingCurve(session.weights);
    const bound = (clamp(value, 0.01, 2) ** (1 / decay) - 1) / factor;
    const waited = `(${session.now.getTime()} - c.reviewed) / c.stability / ${DAY_MS}`;
    return sql.raw(`coalesce(${waited} ${OPPOSITE[sign] ?? sign} ${bound}, false)`);
  }

  private types(): StoredType[] {
    return [...this.session.catalogue.types.values()];
  }

  private ofTypes(ids: number[]): Condition {
    this.readsNotes = true;
    return sql.raw(`n.mid in (${ids.join() || 0})`);
  }

  /** As in Anki, it ignores the case of a to z alone. */
  private like(column: string, pattern: string): Condition {
    this.readsNotes = true;
    const operator = this.session.database.kind === 'sqlite' ? 'like' : 'collate "C" ilike';
    return sql`${sql.raw(`${column} ${operator}`)} ${pattern} escape '\\'`;
  }
}

/** From today, for a card in the queue of reviews or of learning. A step that ends today counts as in Anki. */
export function daysUntilDue(session: Session): string {
  const tomorrow = session.dayStart(1) / 1000;
  return `case c.queue when ${QUEUE.review} then c.due - ${session.today}
    when ${QUEUE.learning} then (c.due - ${tomorrow}) / 86400 + case when c.due < ${tomorrow} then 0 else 1 end end`;
}

function rated(when: string, ease?: string): Condition {
  if (ease !== undefined && !/^[1-4]$/.test(ease)) throw invalid('a rating is a number from 1 to 4');
  return sql.raw(
    `c.id in (select cid from ankimcp_log where ${when} and ease ${ease ? `= ${ease}` : '> 0'})`,
  );
}

function likePattern(text: string): string {
  if (Buffer.byteLength(text) > MAX_PATTERN_BYTES)
    throw invalid(`a term may have ${MAX_PATTERN_BYTES} bytes`);
  return translate(text, { any: '%', one: '_', literal: (character) => character.replace(/[%_\\]/, '\\$&') });
}

function wholeNumber(key: string, digits: string): number {
  if (!/^\d{1,18}$/.test(digits)) throw invalid(`\`${key}:\` takes whole numbers`);
  return Number(digits);
}

/** In halves, since SQLite limits how deep an expression is. */
function joined(parts: Condition[], word: 'and' | 'or'): Condition {
  if (parts.length < 2) return parts[0] ?? sql.lit(word === 'and');
  const half = parts.length >> 1;
  return sql`(${joined(parts.slice(0, half), word)} ${sql.raw(word)} ${joined(parts.slice(half), word)})`;
}

const lacking = (term: string): InputError => notInStore(`the search term ${quote(term)}`);
