import { Injectable, type Type } from '@nestjs/common';
import { AnkiSigns, Collections, type Source, SOURCES } from '../../collection';
import { Store } from '../../collection/store';
import { Settings } from '../../config/settings';
import type { Toolset } from '../../config/variables';
import { AnkimcpError, ConfigError, UnavailableError } from '../../errors';
import { SourceChoice } from '../../toolkit';
import { PROPOSAL_TOOLSETS, Proposals } from './proposal/proposals.service';
import type { DeckChoice, Replies } from './protocol';
import { accessOf } from './store-list.service';
import { StudyService } from './study.service';
export const STUDY_TOOLSETS: Toolset[] = ['review', 'anki', 'store'];

/** The collections that `--toolsets` lets the view reach, Anki first. */
function sourcesOf({ toolsets, usesStore }: Settings): Source[] {
  const studiesAnki = toolsets.some((chosen) => ['all', 'review', 'anki'].includes(chosen));
  return SOURCES.filter((source) =>
    source === 'anki' ? studiesAnki : usesStore && (studiesAnki || toolsets.includes('store')),
  );
}

export const offersStudy = (settings: Settings): boolean => sourcesOf(settings).length > 0;

/** Anki and the store, as far as `--toolsets` offers them. */
@Injectable()
export class SourcesService {
  private readonly offered: Source[];

  constructor(
    private readonly collections: Collections,
    private readonly store: Store,
    private readonly choice: SourceChoice,
    private readonly signs: AnkiSigns,
    private readonly settings: Settings,
  ) {
    this.offered = sourcesOf(settings);
  }

  /** The service that works on that collection. */
  async get<T>(type: Type<T>, source: Source): Promise<T> {
    return this.collections.resolve(type, await this.choice.choose(source, this.offered));
  }

  /** The drafts of `propose_notes` go where that call meant them to. */
  async proposals(given: unknown): Promise<Proposals> {
    const { toolsets, sources } = this.settings;
    // The view's tool is also listed for studying alone, where it must not add notes.
    const isOffered = (source: Source): boolean =>
      toolsets.some((chosen) => chosen === 'all' || chosen === source || PROPOSAL_TOOLSETS.includes(chosen));
    const offered = sources.filter(isOffered);
    if (offered.length === 0)
      throw new ConfigError('Drafts need the toolset "notes", which --toolsets leaves out.');
    return this.collections.resolve(
      Proposals,
      await this.choice.choose(
        SOURCES.find((source) => source === given),
        offered,
      ),
    );
  }

  /** One collection being out of reach does not hide the other's decks. */
  async decks(): Promise<Replies['decks']> {
    const reply: Replies['decks'] = { decks: [], problems: [] };
    const hasAnki = this.offered.length < 2 || (await this.choice.hasAnki({ afresh: true }));
    for (const source of this.offered.filter((each) => hasAnki || each === 'store')) {
      try {
        reply.decks.push(
          ...(source === 'store'
            ? await this.storeDecks()
            : await (await this.get(StudyService, source)).decks()),
        );
        if (source === 'store') reply.store = accessOf(this.settings);
      } catch (error) {
        if (!(error instanceof AnkimcpError)) throw error;
        if (source === 'anki' && this.mayLackAnki()) reply.ankiAbsence = error.message;
        else reply.problems.push(error.message);
      }
    }
    return reply;
  }

  /** Nothing while the store is empty, so that someone who uses only Anki never meets it. */
  private async storeDecks(): Promise<DeckChoice[]> {
    const { cards, problem } = await this.store.status();
    if (problem) throw new UnavailableError(problem);
    return cards ? (await this.get(StudyService, 'store')).decks({ isNamedAsWhole: true }) : [];
  }

  private mayLackAnki(): boolean {
    return this.offered.includes('store') && !this.signs.isInstalled();
  }
}
