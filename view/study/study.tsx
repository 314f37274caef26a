import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { failure } from '../app/messages';
import { sittings } from './controller';
import { Review } from './review';
import { Summary } from './summary';

export function Study(): VNode {
  const { screen } = sittings;
  useLayoutEffect(() => {
    sittings.reopen();
    return () => sittings.pause();
  }, []);
  // After each step Space must mean "go on", not the button last pressed. The chat's own focus is left alone.
  useLayoutEffect(() => {
    if (document.hasFocus()) document.querySelector('main')?.focus({ preventScroll: true });
  }, [screen]);

  if (screen.name === 'card') return <Review view={sittings} sitting={screen.sitting} turn={screen.turn} />;
  if (screen.name === 'summary')
    return <Summary view={sittings} sitting={screen.sitting} nextDue={screen.nextDue} />;
  return <p class="panel centred">{failure.value ? '' : 'Loading…'}</p>;
}
