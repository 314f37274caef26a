import type { VNode } from 'preact';
import type { Replies, Scope } from '../../src/features/views/protocol';
import type { Controller } from '../controller';
import type { Ask } from '../hosts/host';
import type { Changes } from './changes';

export interface PageProps {
  view: Controller;
  /** What there is to study, as of the last time that the decks were opened. */
  overview: Replies['decks'];
  ask: Ask;
  /** Opens another page, by its name. */
  go: (name: string) => void;
  /** Starts a sitting that leads back to the decks. */
  study: (scope: Scope) => void;
  changes: Changes;
  /** The file that was last chosen or dropped. Except on the drop page, giving one opens the page that imports it. */
  file?: File;
  takeFile: (file: File | undefined) => void;
}

/** One of the pages outside a sitting. */
export interface Page {
  /** As it stands in the address, after `#`. */
  name: string;
  /** Its button in the bar at the bottom. `icon` is an SVG path in a box of 24 by 24. */
  tab?: { label: string; icon: string };
  /** For a page with no tab: the page whose tab is lit. */
  under?: string;
  /** Default: always. */
  isOffered?: (overview: Replies['decks']) => boolean;
  Screen: (props: PageProps) => VNode;
}
