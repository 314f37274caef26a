import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { addonFile, AnkiCollection, strandedCards } from '../../collection/anki';
import { Settings } from '../../config/settings';
import { messageOf } from '../../errors';
import { NO_ANKI, SourceChoice } from '../../toolkit';

const text = z.string().optional();

export const ankiStatus = z.object({
  link: z.enum(['desktop', 'collection']),
  via: z.enum(['addon', 'connect']).optional(),
  addon: z.object({ file: z.string(), version: text, anki: text }).optional(),
  address: z.string(),
  reachable: z.boolean(),
  problem: text,
  warning: text,
  decks: z.number().optional(),
  profile: text,
  apiVersion: z.number().optional(),
  engine: z
    .object({
      version: z.string(),
      python: z.string(),
      backups: z.string(),
      sync: z.object({ server: z.string(), lastSynced: text, problem: text }).nullable(),
    })
    .optional(),
});
export type AnkiStatus = z.output<typeof ankiStatus>;

@Injectable()
export class AnkiStatusService {
  constructor(
    private readonly anki: AnkiCollection,
    private readonly settings: Settings,
    private readonly choice: SourceChoice,
  ) {}

  /** Never throws: a failure is the answer, and its message names the fix. */
  async check(): Promise<AnkiStatus> {
    if (this.settings.usesStore && !(await this.choice.hasAnki({ afresh: true })))
      return { link: 'desktop', address: this.anki.address, reachable: false, problem: NO_ANKI };
    try {
      // `version` answers even with no profile open, so the decks are the real test.
      const [decks, details, warning] = await Promise.all([
        this.anki.call('deckNames'),
        this.details(),
        strandedCards(this.anki),
      ]);
      return { ...this.where(), reachable: true, decks: decks.length, ...details, warning };
    } catch (error) {
      return { ...this.where(), reachable: false, problem: messageOf(error) };
    }
  }

  /** Known only after a call, which chooses the link. */
  private where(): Pick<AnkiStatus, 'link' | 'via' | 'addon' | 'address'> {
    const { address, addon } = this.anki;
    if (this.settings.collection) return { link: 'collection', address };
    const via = addon || this.settings.ankiLink === 'addon' ? 'addon' : 'connect';
    return { link: 'desktop', via, addon: { file: addonFile(this.settings), ...addon }, address };
  }

  private async details(): Promise<Partial<AnkiStatus>> {
    const engine = await this.anki.call('engineStatus');
    if (engine) return { engine };
    const [apiVersion, profile] = await Promise.all([
      this.anki.call('version'),
      this.anki.call('getActiveProfile'),
    ]);
    return { apiVersion, profile: profile ?? undefined };
  }
}
