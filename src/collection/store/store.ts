import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { once } from 'es-toolkit';
import { Settings } from '../../config/settings';
import { type DatabaseLocation, describeLocation } from '../../database/location';
import { messageOf } from '../../errors';
import { quote } from '../../wording';
import { type Action, ADDS, type Sending } from '../actions/action';
import {
  type ActionName,
  type Actions,
  ACTIONS,
  type ArgumentsFor,
  type ParamsOf,
  type ResultOf,
} from '../actions/vocabulary';
import type { AnkiPackage } from '../apkg/anki-package';
import { Collection, notInStore, type Placement } from '../collection';
import type { Deck } from '../decks';
import { type Call, Link, type Outcome } from '../requests/link';
import { locateStore } from './location';
import type { PlainCards } from './plain/plain-cards';
import type { Requests, Work } from './requests';
import type { StoreStatus } from './status';

/** The database, kysely and ts-fsrs all load on first use. */
const loadActions = once(() => import('./actions'));

class StoreLink extends Link {
  readonly name = 'the built-in store';
  readonly hasOurActions = true;
  private locating?: Promise<DatabaseLocation>;
  private opening?: Promise<Requests>;

  constructor(private readonly settings: Settings) {
    super();
  }

  async send(calls: Call[]): Promise<Outcome[]> {
    return (await this.open()).carryOut(calls);
  }

  /** After a failure the next call tries again: the cause may have been mended by then. */
  locate(): Promise<DatabaseLocation> {
    return (this.locating ??= locateStore(this.settings).catch((error: unknown) => {
      this.locating = undefined;
      throw error;
    }));
  }

  open(): Promise<Requests> {
    return (this.opening ??= this.locate()
      .then(async (location) => (await import('./requests')).Requests.open(location, this.settings))
      .catch((error: unknown) => {
        this.opening = undefined;
        throw error;
      }));
  }

  async close(): Promise<void> {
    const opened = await this.opening?.catch(() => undefined);
    this.opening = undefined;
    await opened?.database.close();
  }
}

/** The built-in collection, in SQLite or Postgres. */
@Injectable()
export class Store extends Collection implements OnApplicationShutdown {
  readonly source = 'store';
  readonly noun = 'store';
  /** One for every store, since it is needed before the store is located. */
  readonly lockName = 'store';
  protected readonly capabilities = ['plain cards'] as const;
  private readonly link: StoreLink;

  constructor(settings: Settings) {
    const link = new StoreLink(settings);
    super(link, Infinity);
    this.link = link;
  }

  call<A extends ActionName>(name: A, ...[params]: ArgumentsFor<Actions[A]>): Promise<ResultOf<A>> {
    // Fitting takes seconds, in which other requests must not wait.
    if (name === 'fitFsrs')
      return loadActions().then(({ fit }) => fit(this, params as ParamsOf<'fitFsrs'>)) as Promise<
        ResultOf<A>
      >;
    return this.send(name, ACTIONS[name] as Action, params, async (session) => {
      const operation = (await loadActions()).OPERATIONS[name];
      if (!operation) throw notInStore(`the action ${quote(name)}`);
      return operation(session, params as ParamsOf<A>);
    });
  }

  /** A read that is no action. It takes its turn among them. */
  read<T>(run: Work<T>['run']): Promise<T> {
    return this.send('a read', { writes: false }, undefined, run);
  }

  write<T>(run: Work<T>['run']): Promise<T> {
    return this.send('the write', { writes: true }, undefined, run);
  }

  /** Where the cards live, without a password. */
  async identify(): Promise<string> {
    return describeLocation(await this.link.locate());
  }

  importPackage(copy: AnkiPackage): Promise<number[]> {
    return this.send('the import', { writes: true, ...ADDS }, undefined, async (session) =>
      (await loadActions()).importPackage(session, copy),
    );
  }

  restorePackage(copy: AnkiPackage, cards: Placement[]): Promise<void> {
    return this.write(async (session) => (await loadActions()).restorePackage(session, copy, cards));
  }

  notesWithFronts(types: number[], fronts: string[]): Promise<number[]> {
    return this.read(async (session) => (await loadActions()).notesWithFronts(session, types, fronts));
  }

  async cardsContaining(q: string): Promise<number[]> {
    return (await this.plain()).ids({ q });
  }

  override streakUntil(day: number, decks?: Deck[]): Promise<number> {
    return this.read(async (session) => (await loadActions()).streakUntil(session, day, decks));
  }

  /** The cards as srs-mcp sees them. */
  async plain(): Promise<PlainCards> {
    const [{ PlainCards }, { database }] = await Promise.all([
      import('./plain/plain-cards'),
      this.link.open(),
    ]);
    return new PlainCards(this, database);
  }

  /** Looks without creating or migrating anything, and never throws. */
  async status(): Promise<StoreStatus> {
    const { inspectStore } = await import('./status');
    return this.link.locate().then(inspectStore, (error: unknown) => ({
      kind: 'postgres',
      reachable: false,
      problem: messageOf(error),
    }));
  }

  onApplicationShutdown(): Promise<void> {
    return this.link.close();
  }

  private async send<T>(name: string, action: Sending, params: unknown, run: Work<T>['run']): Promise<T> {
    const { writes } = action;
    const sending = { writes, onlyAdds: () => action.onlyAdds?.(params) ?? false };
    const { result, error } = await this.request({ action: name, params: { writes, run } }, sending);
    if (error !== null) throw result as Error;
    return result as T;
  }
}
