import type { Tally } from './state';
import type { Fixture, World } from './world';

/** One way of calling a writing tool on the fixture. */
export interface Case {
  /** The tool, and after a colon what sets this case apart from its others. */
  name: string;
  args: (fixture: Fixture, world: World) => object | Promise<object>;
  /** Adds to the fixture, once for all of the case's cells. */
  prepare?: (world: World) => Promise<unknown>;
  /** Each count in the result, beside what the collection shows. */
  counts?: (result: any, did: Tally) => [said: unknown, shown: unknown][];
  /** The fields and media files that the call names in order to overwrite or remove them. */
  takes?: string[];
  /** The call that reverses it, where that is not `undo_change`. */
  undo?: (changeId: string) => [tool: string, args: object];
  /** AnkiConnect cannot do it at all, or cannot undo it. */
  overAnkiConnect?: 'impossible' | 'unrecorded';
  needsWindow?: true;
  /** It is there to take back the latest step, even if that is the person's. */
  takesAnyStep?: true;
}

export const toolOf = ({ name }: Case) => name.split(':')[0]!;
