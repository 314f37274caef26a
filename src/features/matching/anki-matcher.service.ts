import { Injectable } from '@nestjs/common';
import { allOf, AnkiClient, AnkiError, noteIds, whyNoMatch } from '../../anki';
import { count, type Pace, sentences } from '../../toolkit';
import { NoteFinder } from '../notes';
import type { Matcher, Standing } from './matcher';

const STUDIED = '-is:suspended -is:new';

@Injectable()
export class AnkiMatcher implements Matcher {
  constructor(
    private readonly anki: AnkiClient,
    private readonly finder: NoteFinder,
  ) {}

  async match(texts: string[], query: string | undefined, pace: Pace): ReturnType<Matcher['match']> {
    const wanted = query ? new Set(await this.anki.call('findNotes', { query })) : undefined;
    const { found, unread } = await this.finder.lookUp(
      texts,
      (index, text) => index.covering(text, wanted && ((id) => wanted.has(id))),
      pace,
    );
    const message = sentences(
      query && wanted?.size === 0 && (await whyNoMatch(this.anki, query)),
      unread > 0 &&
        `The ${count(unread, 'oldest note')} are not read yet, so missing may be wrong. Repeat the call to read more.`,
    );
    return { matches: found, message };
  }

  /** A note is as good as its weakest studied card. */
  async standings(ids: number[]): Promise<Map<number, Standing>> {
    const find = (terms?: string): Promise<number[]> =>
      this.anki.call('findNotes', { query: allOf(noteIds(ids), terms) });
    const searches: [Standing, Promise<number[]>][] = [
      ['suspended', find()],
      ['new', find('-is:suspended')],
      ['known', find(STUDIED)],
      ['fading', find(`${STUDIED} (is:learn OR prop:due<0)`)],
      ['fading', find(`${STUDIED} prop:r<0.7`).catch(beforeFsrs)],
    ];
    const found = await Promise.all(
      searches.map(async ([standing, notes]) => (await notes).map((id) => [id, standing] as const)),
    );
    // A later search overrides an earlier one.
    return new Map(found.flat());
  }
}

/** Anki before 23.10 refuses a search by recall. */
function beforeFsrs(error: unknown): number[] {
  if (error instanceof AnkiError) return [];
  throw error;
}
