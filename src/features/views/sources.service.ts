import { Injectable } from '@nestjs/common';
import { ankiBases } from '../../anki';
import { Settings } from '../../config/settings';
import { AnkimcpError, ConfigError } from '../../errors';
import { AnkiSource } from './anki-source';
import type { Replies, Source } from './protocol';
import { sourcesOf } from './source';
import { accessOf } from './store-list.service';
import { StoreSource } from './store-source';

interface Sources {
  anki: AnkiSource;
  store: StoreSource;
}

/** Anki and the store, as far as `--toolsets` offers them. */
@Injectable()
export class SourcesService {
  readonly offered: Source[];
  private readonly sources: Sources;

  constructor(
    anki: AnkiSource,
    store: StoreSource,
    private readonly settings: Settings,
  ) {
    this.sources = { anki, store };
    this.offered = sourcesOf(settings);
  }

  get<S extends Source>(source: S): Sources[S] {
    this.require(source);
    return this.sources[source];
  }

  require(source: Source): void {
    if (this.offered.includes(source)) return;
    throw new ConfigError(
      `The source "${source}" is turned off. To use it, add ${source} to --toolsets (TOOLSETS).`,
    );
  }

  /** One place being out of reach does not hide the other's decks. */
  async decks(): Promise<Replies['decks']> {
    const reply: Replies['decks'] = { decks: [], problems: [] };
    for (const source of this.offered) {
      try {
        reply.decks.push(...(await this.get(source).decks()));
        if (source === 'store') reply.store = accessOf(this.settings);
      } catch (error) {
        if (!(error instanceof AnkimcpError)) throw error;
        if (source === 'anki' && this.mayLackAnki()) reply.ankiAbsence = error.message;
        else reply.problems.push(error.message);
      }
    }
    return reply;
  }

  private mayLackAnki(): boolean {
    return (
      this.offered.includes('store') && !this.settings.collection && ankiBases(this.settings).length === 0
    );
  }
}
