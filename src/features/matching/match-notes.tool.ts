import { minBy, uniq } from 'es-toolkit';
import { z } from 'zod';
import { COVERED, NEAR } from '../../content/coverage';
import type { Match } from '../../content/similarity-index';
import { MAX_COMPARED_CHARACTERS } from '../../content/similarity-terms';
import {
  defineTool,
  type Input,
  nonBlank,
  type Pace,
  Paged,
  type PageOf,
  prose,
  sentences,
  shortened,
  Tool,
} from '../../toolkit';
import { Matcher, type Standing, STANDINGS } from './matcher.service';

const MAX_TEXTS = 200;
/** A note with this share of the best score covers the point as well as the best does. */
const AS_GOOD = 0.9;
const ECHOED_CHARACTERS = 30;

const ABOUT_NEAREST =
  'A nearest note has words of its text, but is not known to ask for it. Read it before writing a card.';

const note = z.object({ note_id: z.number(), text: z.string() });
const result = z.object({
  for: z.string(),
  status: z.enum([...STANDINGS, 'missing']),
  notes: z.array(note.extend({ status: z.enum(STANDINGS).optional() })),
  nearest: note.optional(),
});

const tool = defineTool({
  name: 'match_notes',
  title: 'Match points against notes',
  description:
    'For each text (one fact or word, in the language of the cards): known, fading, new, suspended or missing, with its notes. Use it before writing cards. It compares words, so check the notes.',
  effect: 'read',
  input: {
    texts: z.array(nonBlank.max(MAX_COMPARED_CHARACTERS)).min(1).max(MAX_TEXTS),
    query: z.string().optional(),
  },
  output: { results: z.array(result), message: prose },
});

@Tool(tool)
export class MatchNotesTool {
  constructor(private readonly matcher: Matcher) {}

  async run({ texts, query }: Input<typeof tool>, pace: Pace): Promise<PageOf<typeof tool>> {
    const { matches, message } = await this.matcher.match(texts, query?.trim() || undefined, pace);
    const covering = matches.flat().filter(({ score }) => score >= COVERED);
    const standings = await this.matcher.standings(uniq(covering.map(({ id }) => id)));
    const results = texts.map((text, i) => ({
      for: shortened(text.trim(), ECHOED_CHARACTERS),
      ...resultOf(matches[i] ?? [], standings),
    }));
    return new Paged(results.length, (fitting) => {
      const shown = results.slice(0, fitting);
      const rest =
        fitting < results.length &&
        `Only the first ${fitting} results fit. Ask again for the texts after those.`;
      return {
        results: shown,
        message: sentences(rest, message, shown.some(({ nearest }) => nearest) && ABOUT_NEAREST),
      };
    });
  }
}

function resultOf(matches: Match[], standings: Map<number, Standing>): Omit<z.input<typeof result>, 'for'> {
  const covering = matches.flatMap((match) => {
    const status = standings.get(match.id);
    return status && match.score >= COVERED ? { ...match, status } : [];
  });
  const equals = covering.filter(({ score }) => score >= AS_GOOD * (covering[0]?.score ?? 0));
  const best = minBy(equals, ({ status }) => STANDINGS.indexOf(status));
  if (!best) {
    const near = matches.find(({ score }) => score >= NEAR && score < COVERED);
    return { status: 'missing', notes: [], nearest: near && { note_id: near.id, text: near.text } };
  }
  const notes = uniq([best, ...covering]).map(({ id, text, status }) => ({
    note_id: id,
    text,
    status: status === best.status ? undefined : status,
  }));
  return { status: best.status, notes };
}
