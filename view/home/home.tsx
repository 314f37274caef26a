import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { askerOf } from '../hosts/host';
import { DeckPicker } from '../screens/deck-picker';
import { Button } from '../screens/parts';
import { usePage } from './navigation';
import type { Page, PageProps } from './page';

const DECKS: Page = {
  name: '',
  tab: { label: 'Study', icon: 'M4 8h13v12H4zM8 8V4h12v12h-3' },
  Screen: DeckPicker,
};

/** In the order of their tabs. */
const PAGES: Page[] = [DECKS];

/** Everything outside a sitting: one page, and the tabs that lead to the others. */
export function Home({ view, overview }: Pick<PageProps, 'view' | 'overview'>): VNode {
  const [name, open] = usePage();
  const ask = useMemo(() => askerOf(view.host, () => undefined), [view]);
  const offered = PAGES.filter(({ isOffered }) => isOffered?.(overview) ?? true);
  const page = offered.find((each) => each.name === name) ?? DECKS;
  const tabs = offered.filter(({ tab }) => tab);
  const go = (next: string): void => {
    open(next);
    // Another page may have changed what there is to study.
    if (next === DECKS.name) view.chooseDeck();
  };

  return (
    <>
      <page.Screen view={view} overview={overview} ask={ask} go={go} />
      {tabs.length > 1 && (
        <nav class="tabs" aria-label="Pages">
          {tabs.map((each) => (
            <Button key={each.name} aria-current={each === page && 'page'} onPress={() => go(each.name)}>
              <svg viewBox="0 0 24 24" aria-hidden="true">
                <path d={each.tab?.icon} />
              </svg>
              {each.tab?.label}
            </Button>
          ))}
        </nav>
      )}
    </>
  );
}
