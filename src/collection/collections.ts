import { Global, Injectable, Module, Scope, type Type } from '@nestjs/common';
import { type ContextId, ContextIdFactory, ModuleRef, REQUEST } from '@nestjs/core';
import { Settings } from '../config/settings';
import { AnkiCollection } from './anki/anki-collection';
import { ConnectLink } from './anki/links/connect/connect-link';
import { DesktopLink, wantsAddon } from './anki/links/desktop-link';
import { EngineLink } from './anki/links/engine/engine-link';
import { AnkiLink } from './anki/links/link';
import { AnkiSigns } from './anki/signs';
import { type Audience, Collection, type Source } from './collection';
import { Store } from './store/store';

/**
 * Anki and the store. Whatever injects `Collection` exists once for each of them, and so do its caches:
 * to Nest, each collection is one request that never ends.
 */
@Injectable()
export class Collections {
  private readonly contexts = new Map<Source, ContextId>();
  private readonly services = {
    anki: new Map<Type, Promise<unknown>>(),
    store: new Map<Type, Promise<unknown>>(),
  };

  constructor(
    private readonly anki: AnkiCollection,
    private readonly store: Store,
    private readonly modules: ModuleRef,
  ) {}

  get(source: Source): Collection {
    return this[source];
  }

  /** The service or tool that works on that collection. */
  resolve<T>(type: Type<T>, source: Source): Promise<T> {
    const service =
      this.services[source].get(type) ??
      this.modules.resolve(type, this.contextOf(source), { strict: false });
    this.services[source].set(type, service);
    return service as Promise<T>;
  }

  /** How many cards the store has, without creating it. 0 where it cannot be reached. */
  async storedCards(): Promise<number> {
    return (await this.store.status()).cards ?? 0;
  }

  /** Anki may have started or stopped since the last tool call. */
  lookAgain(): void {
    this.anki.lookAgain();
  }

  /** Slow work that a call may be waiting for, in words for a progress message. */
  activity(): string | undefined {
    return this.anki.activity();
  }

  /** Something that went wrong in the background. Each audience gets it once. */
  takeNotice(audience?: Audience): string | undefined {
    return this.anki.takeNotice(audience);
  }

  private contextOf(source: Source): ContextId {
    const context = this.contexts.get(source) ?? ContextIdFactory.create();
    if (!this.contexts.has(source)) this.modules.registerRequestByContextId(this.get(source), context);
    this.contexts.set(source, context);
    return context;
  }
}

export function linkFor(settings: Settings): AnkiLink {
  if (settings.collection) return new EngineLink(settings);
  return wantsAddon(settings) ? new DesktopLink(settings) : new ConnectLink(settings);
}

@Global()
@Module({
  providers: [
    { provide: AnkiLink, inject: [Settings], useFactory: linkFor },
    {
      provide: Collection,
      scope: Scope.REQUEST,
      inject: [REQUEST],
      useFactory: (chosen: Collection) => chosen,
    },
    ...[AnkiCollection, AnkiSigns, Store, Collections],
  ],
  exports: [Collection, Collections, AnkiCollection, AnkiSigns, Store],
})
export class CollectionsModule {}
