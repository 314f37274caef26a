import type { VNode } from 'preact';
import type { Source } from '../../src/features/views/protocol';

interface Props {
  source: Source;
  card: number;
  /** After a save that changed something. */
  onSaved?: () => void;
}

/** The note of a card, to read or to change. It fills the flex column that it stands in. */
export function NoteEditor(_: Props): VNode {
  return <p />;
}
