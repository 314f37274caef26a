import type { Source } from '../collection';
import { isReadOnly } from '../config/read-only';
import type { Settings } from '../config/settings';
import { EFFECTS } from './definition';
import type { ListedTool } from './tool';

/** The tools that this server lists. */
export class ListedTools {
  constructor(
    private readonly tools: ListedTool[],
    private readonly settings: Settings,
  ) {}

  /** The names of those that the caller may use on a collection. */
  allowedOn(source: Source): string[] {
    const isLocked = isReadOnly(this.settings);
    return this.tools
      .filter(({ definition, sources }) => definition.isSourceless ?? sources.includes(source))
      .filter(({ definition: { effect } }) => !isLocked || EFFECTS[effect].inReadOnlyMode)
      .map(({ definition }) => definition.name);
  }
}
