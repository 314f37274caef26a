import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Link, Redirect, Route, Router, Switch } from 'wouter-preact';
import { address, lastAddressOf, pathOf, useAddress } from '../app/address';
import { tokenNeeded } from '../app/client';
import { currentSource, loadOverview, may, overview, revision } from '../app/collections';
import { LastChange } from '../app/last-change';
import { useLoaded } from '../app/work';
import { DropZone, importFile } from '../parts/files';
import { Failure } from '../parts/forms';
import { Main } from '../parts/frame';
import { Icon } from '../parts/icon';
import { Study } from '../study/study';
import { type Page, PAGES } from './pages';
import { TokenForm } from './token-form';

export function Shell(): VNode {
  if (tokenNeeded.value !== undefined)
    return (
      <Main>
        <TokenForm />
      </Main>
    );
  return (
    <Router hook={useAddress}>
      <Switch>
        <Route path="/study">
          <Sitting />
        </Route>
        <Route>
          <Pages />
        </Route>
      </Switch>
    </Router>
  );
}

/** It has the whole window, and its first card does not wait for the decks. */
function Sitting(): VNode {
  useLayoutEffect(() => void (overview.peek() ?? loadOverview().catch(() => undefined)), []);
  return (
    <Main>
      <Study />
    </Main>
  );
}

function Pages(): VNode {
  const path = pathOf(address.value);
  const loaded = useLoaded(loadOverview, [revision.value, path === '/']);
  const offered = overview.value ? PAGES.filter(({ isOffered }) => isOffered?.() ?? true) : [];
  const page = offered.find((each) => each.path === path);
  const tabs = offered.filter(({ tab }) => tab);
  useLayoutEffect(() => void (document.title = `${page?.title ?? 'Study'} · ankimcp`), [page]);

  return (
    <div class="shell">
      <Main class={page?.isWide ? 'wide' : undefined}>
        <Failure problem={loaded.problem} retry={loaded.retry} />
        {overview.value ? (
          <Switch>
            {offered.map(({ path, Screen }) => (
              <Route key={path} path={path}>
                <Screen />
              </Route>
            ))}
            <Redirect to="/" replace />
          </Switch>
        ) : (
          !loaded.problem && <p class="panel centred">Loading…</p>
        )}
        <LastChange />
        {path !== '/drop' && may(currentSource(), 'import_notes') && (
          <DropZone words="Drop the file to import it" onFile={importFile} />
        )}
      </Main>
      {tabs.length > 1 && <Tabs tabs={tabs} current={page?.under ?? path} />}
    </div>
  );
}

function Tabs({ tabs, current }: { tabs: Page[]; current: string }): VNode {
  return (
    <nav class="tabs" aria-label="Pages">
      {tabs.map(({ path, title, tab }) => (
        <Link key={path} href={lastAddressOf(path)} aria-current={path === current && 'page'}>
          {tab && <Icon name={tab} />}
          {title}
        </Link>
      ))}
    </nav>
  );
}
