import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Settings } from '../../config/settings';
import { NoAnkiError } from '../../errors';
import { count, type ToolDefinition, ToolRunner } from '../../toolkit';
import { CardStore } from './card-store';

/** A database that is slow to answer must not hold up an error about Anki. */
const PATIENCE_MS = 3000;

/** When Anki cannot be reached, tells of the cards that need none. */
@Injectable()
export class StoreAdvice {
  constructor(
    private readonly store: CardStore,
    { toolsets }: Settings,
    runner: ToolRunner,
  ) {
    if (toolsets.includes('all') || toolsets.includes('store'))
      runner.adviseWith((tool, error) => this.advice(tool, error));
  }

  private async advice(tool: ToolDefinition, error: unknown): Promise<string | undefined> {
    if (!(error instanceof NoAnkiError) || tool.audience === 'user') return undefined;
    const status = await Promise.race([this.store.status(), sleep(PATIENCE_MS, undefined, { ref: false })]);
    if (!status?.cards) return undefined;
    const way =
      tool.input instanceof z.ZodObject && 'source' in tool.input.shape
        ? `call ${tool.name} with source "store"`
        : `use due_cards and grade_card to study, list_cards to search, and add_cards to add. ${tool.name} does not work on it`;
    return `The built-in store has ${count(status.cards, 'card')} and needs no Anki: ${way}.`;
  }
}
