import type { VNode } from 'preact';
import type { Replies } from '../../src/features/views/protocol';
import { DeckPicker } from '../screens/deck-picker';
import { Add } from './add';
import { Cards } from './cards';
import { Connect } from './connect';
import { Drop } from './drop';
import { Import } from './import';
import { inOwnTab } from './navigation';
import type { Page, PageProps } from './page';
import { Progress } from './progress';
import { Asides, Welcome } from './welcome';

/** Someone whose cards are all in Anki never meets the store. */
function usesStore({ store, decks }: Replies['decks']): boolean {
  return store !== undefined && (decks.length === 0 || decks.some(({ scope }) => scope.source === 'store'));
}

export const mayAdd = (overview: Replies['decks']): boolean =>
  usesStore(overview) && !overview.store?.readOnly;

function Start(props: PageProps): VNode {
  const { overview } = props;
  if (overview.decks.length + overview.problems.length === 0 && mayAdd(overview))
    return <Welcome {...props} />;
  return (
    <>
      <DeckPicker {...props} />
      {usesStore(overview) && <Asides {...props} />}
    </>
  );
}

export const DECKS: Page = {
  name: '',
  tab: { label: 'Study', icon: 'M4 8h13v12H4zM8 8V4h12v12h-3' },
  Screen: Start,
};

/** In the order of their tabs. */
export const PAGES: Page[] = [
  DECKS,
  {
    name: 'cards',
    tab: { label: 'Cards', icon: 'M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1' },
    isOffered: usesStore,
    Screen: Cards,
  },
  { name: 'add', tab: { label: 'Add', icon: 'M12 5v14M5 12h14' }, isOffered: mayAdd, Screen: Add },
  {
    name: 'progress',
    tab: { label: 'Progress', icon: 'M5 20v-7M12 20V5M19 20V10' },
    isOffered: ({ decks }) => decks.length > 0,
    Screen: Progress,
  },
  { name: 'import', under: 'add', isOffered: mayAdd, Screen: Import },
  { name: 'drop', Screen: Drop },
  { name: 'connect', under: DECKS.name, isOffered: inOwnTab, Screen: Connect },
];
