import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { AnkiSigns, Collections, type Source, SOURCES } from '../collection';
import { Settings } from '../config/settings';
import { ConfigError } from '../errors';
import { Records } from '../journal';
import { count } from '../wording';
import type { ListedTool } from './tool';
export const source = z.enum(SOURCES).optional();

export const NO_ANKI =
  'There is no sign of Anki on this computer, so the cards are in the built-in store, which needs nothing else.';

/** A database that is slow to answer must not hold up an error about Anki. */
const PATIENCE_MS = 3000;

/** Which collection a call means. */
@Injectable()
export class SourceChoice {
  private looking?: Promise<boolean>;
  private notice?: string;
  private hasSaid = false;

  constructor(
    private readonly settings: Settings,
    private readonly collections: Collections,
    private readonly signs: AnkiSigns,
    private readonly records: Records,
  ) {}

  /** `offered` are those that are turned on. Anki comes first, unless there is no sign of it. */
  async choose(given: Source | undefined, offered: readonly Source[]): Promise<Source> {
    if (given && offered.includes(given)) return given;
    if (given)
      throw new ConfigError(
        `The source "${given}" is turned off. To use it, add ${given} to --toolsets (TOOLSETS).`,
      );
    if (offered.length < 2) return offered[0] ?? 'anki';
    if (await this.hasAnki()) return 'anki';
    if (!this.hasSaid) [this.notice, this.hasSaid] = [NO_ANKI, true];
    return 'store';
  }

  /** The answer stands until `afresh` is asked for, so that the ids of one chat belong to one collection. */
  hasAnki({ afresh = false } = {}): Promise<boolean> {
    const { looking } = this;
    if (looking && !afresh) return looking;
    return (this.looking = (async () => (await looking) || this.lookForAnki())());
  }

  takeNotice(): string | undefined {
    const { notice } = this;
    this.notice = undefined;
    return notice;
  }

  /** For the error of a tool that could not reach Anki: tells of the cards that need none. It never throws. */
  async adviceFor({ definition, sources }: ListedTool): Promise<string | undefined> {
    if (!sources.includes('store') || definition.needs || definition.isSourceless) return undefined;
    const cards = await Promise.race([this.collections.storedCards(), sleep(PATIENCE_MS, 0, { ref: false })]);
    if (cards === 0) return undefined;
    return `The built-in store has ${count(cards, 'card')} and needs no Anki: for those, call ${definition.name} with source "store".`;
  }

  private async lookForAnki(): Promise<boolean> {
    if (this.signs.areOnRecord() || (await this.signs.isRunning())) return true;
    // A home may be older than the record of its collections.
    for (const id of this.settings.journal ? await this.records.ids().catch(() => []) : []) {
      const heading = await this.records.heading(id).catch(() => undefined);
      if (typeof heading === 'object' && heading.places.anki) return true;
    }
    return false;
  }
}
