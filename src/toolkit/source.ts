import { z } from 'zod';
import type { Settings } from '../config/settings';
import type { Toolset } from '../config/variables';
import { ConfigError } from '../errors';

/** The argument of a tool that serves both places. */
export const source = z.enum(['anki', 'store']).optional();
export type Source = NonNullable<z.output<typeof source>>;

/**
 * The place that a call means. `toolsets` are those that list the tool. The default is Anki, unless the tool
 * is listed only because of `store`.
 */
export function chooseSource(
  given: Source | undefined,
  toolsets: readonly Toolset[],
  settings: Settings,
): Source {
  const hasAnki = settings.toolsets.some(
    (set) => set === 'all' || (set !== 'store' && toolsets.includes(set)),
  );
  const chosen = given ?? (hasAnki ? 'anki' : 'store');
  if (chosen === 'anki' ? hasAnki : settings.usesStore) return chosen;
  throw new ConfigError(
    `The source "${chosen}" is turned off. To use it, add ${chosen} to --toolsets (TOOLSETS).`,
  );
}
