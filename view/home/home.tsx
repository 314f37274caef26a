import type { VNode } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { askerOf } from '../hosts/host';
import { Button } from '../screens/parts';
import { LastChange, useChanges } from './changes';
import { usePage } from './navigation';
import type { PageProps } from './page';
import { DECKS, mayAdd, PAGES } from './pages';
import { Icon, useDrop } from './parts';

/** Everything outside a sitting: one page, and the tabs that lead to the others. */
export function Home({ view, overview }: Pick<PageProps, 'view' | 'overview'>): VNode {
  const [name, open] = usePage(view.openingPage);
  const [file, setFile] = useState<File>();
  const changes = useChanges();
  const ask = useMemo(() => askerOf(view.host, () => undefined), [view]);
  const offered = PAGES.filter(({ isOffered }) => isOffered?.(overview) ?? true);
  const page = offered.find((each) => each.name === name) ?? DECKS;
  const tabs = offered.filter(({ tab }) => tab);

  const go = (next: string): void => {
    open(next);
    // Another page may have changed what there is to study.
    if (next === DECKS.name) view.chooseDeck();
  };
  const study: PageProps['study'] = (scope) => {
    open(DECKS.name);
    view.study(scope);
  };
  const isForAssistant = page.name === 'drop';
  const takeFile: PageProps['takeFile'] = (chosen) => {
    setFile(chosen);
    if (!isForAssistant) open('import');
  };
  const isFileOver = useDrop(isForAssistant || mayAdd(overview) ? takeFile : undefined);

  return (
    <>
      <page.Screen {...{ view, overview, ask, go, study, changes, file, takeFile }} />
      <div role="status" class="contents">
        <LastChange
          key={changes.revision}
          changes={changes}
          onUndone={() => page === DECKS && view.chooseDeck()}
        />
      </div>
      {tabs.length > 1 && (
        <nav class="tabs" aria-label="Pages">
          {tabs.map((each) => (
            <Button
              key={each.name}
              aria-current={each.name === (page.under ?? page.name) && 'page'}
              onPress={() => go(each.name)}
            >
              <Icon path={each.tab?.icon ?? ''} />
              {each.tab?.label}
            </Button>
          ))}
        </nav>
      )}
      {isFileOver && <p class="drop-here">Drop the file to {isForAssistant ? 'send' : 'import'} it</p>}
    </>
  );
}
