import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Controller } from '../controller';
import { Home } from '../home/home';
import { TokenForm } from './deck-picker';
import { Messages } from './parts';
import { Review } from './review';
import { Summary } from './summary';

export function Root({ view }: { view: Controller }): VNode {
  const root = useRef<HTMLElement>(null);

  // After each step Space must mean "go on", not the button last pressed. The chat's own focus is left alone.
  useLayoutEffect(() => {
    if (view.screen.name !== 'token' && document.hasFocus()) root.current?.focus({ preventScroll: true });
  }, [view.screen]);

  return (
    <main ref={root} tabIndex={-1} aria-busy={view.busy}>
      {screenOf(view)}
      <Messages notice={view.notice} failure={view.failure} />
    </main>
  );
}

function screenOf(view: Controller): VNode {
  const { screen } = view;
  switch (screen.name) {
    case 'waiting':
      return <p class="panel centred">{view.failure ? '' : 'Loading…'}</p>;
    case 'token':
      return <TokenForm view={view} />;
    case 'decks':
      return <Home view={view} overview={screen} />;
    case 'card':
      return <Review view={view} sitting={screen.sitting} turn={screen.turn} />;
    case 'summary':
      return <Summary view={view} sitting={screen.sitting} nextDue={screen.nextDue} />;
  }
}
