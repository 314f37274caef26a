import type { VNode } from 'preact';
import { inOwnTab } from '../app/appearance';
import { may, overview, sources } from '../app/collections';
import { Cards } from '../cards/cards';
import { Changes } from '../changes/changes';
import { Connect } from '../connect/connect';
import { Decks } from '../decks/decks';
import { Drop } from '../drop/drop';
import { Add } from '../editor/add';
import { Import } from '../import/page';
import type { IconName } from '../parts/icon';
import { Progress } from '../progress/page';

/** One of the pages outside a sitting. */
export interface Page {
  path: string;
  title: string;
  /** The icon of its tab. */
  tab?: IconName;
  /** For a page with no tab: the path of the tab that is lit. */
  under?: string;
  /** It puts two things side by side where there is room. */
  isWide?: boolean;
  /** Default: always. */
  isOffered?: () => boolean;
  Screen: () => VNode;
}

const anyMay = (tool: string) => (): boolean => sources().some((source) => may(source, tool));
const hasCards = (): boolean => Boolean(overview.value?.decks.length);

/** In the order of their tabs. */
export const PAGES: Page[] = [
  { path: '/', title: 'Decks', tab: 'decks', Screen: Decks },
  { path: '/cards', title: 'Cards', tab: 'cards', isWide: true, isOffered: hasCards, Screen: Cards },
  {
    path: '/add',
    title: 'Add',
    tab: 'add',
    isWide: true,
    isOffered: () => anyMay('addNote')() || anyMay('add_card')(),
    Screen: Add,
  },
  { path: '/progress', title: 'Progress', tab: 'progress', isOffered: hasCards, Screen: Progress },
  { path: '/changes', title: 'Changes', tab: 'changes', isOffered: anyMay('list_changes'), Screen: Changes },
  { path: '/import', title: 'Import', under: '/add', isOffered: anyMay('import_notes'), Screen: Import },
  { path: '/drop', title: 'Give the assistant a file', Screen: Drop },
  { path: '/connect', title: 'Connect an assistant', under: '/', isOffered: () => inOwnTab, Screen: Connect },
];
