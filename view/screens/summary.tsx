import type { VNode } from 'preact';
import type { Controller } from '../controller';
import { press, useShortcuts } from '../keys';
import {
  canUndo,
  cardsOf,
  forgotten,
  GRADES,
  ratingsOf,
  type Sitting,
  timesGiven,
  timeSpent,
  titleOf,
  total,
} from '../record';
import { Button } from './parts';

export function Summary({ view, sitting }: { view: Controller; sitting: Sitting }): VNode {
  useShortcuts((key) => press(view, key));
  const skipped = cardsOf(sitting, 'skip').length;
  const hasMore = total(sitting.remaining) + skipped > 0;
  const hasRatings = ratingsOf(sitting).length > 0;
  const finished = hasRatings ? 'Done for now' : 'Nothing is due';

  return (
    <>
      <section class="panel centred">
        <h1>{hasMore ? 'Stopped for now' : finished}</h1>
        <p class="quiet" dir="auto">
          {titleOf(sitting.scope)}
          {skipped > 0 && ` · ${skipped} skipped`}
        </p>
        {hasRatings && <Results sitting={sitting} />}
      </section>
      <div class="answers">
        {canUndo(sitting) && <Button onPress={() => view.undo()}>Undo</Button>}
        <Button onPress={() => view.chooseDeck()}>Choose a deck</Button>
        <Button class={hasMore ? 'primary' : ''} onPress={() => view.resume(sitting)}>
          {hasMore ? 'Keep studying' : 'Check again'}
        </Button>
      </div>
    </>
  );
}

function Results({ sitting }: { sitting: Sitting }): VNode {
  const reviews = ratingsOf(sitting).length;
  const recalled = Math.round((100 * (reviews - timesGiven(sitting, 1))) / reviews);
  const most = Math.max(...GRADES.map(({ grade }) => timesGiven(sitting, grade)));
  const missed = forgotten(sitting);

  return (
    <>
      <div class="figures">
        <p>
          <b>{reviews}</b> {reviews === 1 ? 'review' : 'reviews'}
        </p>
        <p>
          <b>{recalled}%</b> recalled
        </p>
        <p>
          <b>{timeSpent(sitting)}</b> spent
        </p>
      </div>
      <ul class="chart" aria-label="Ratings">
        {GRADES.map(({ grade, name }) => (
          <li key={grade} class={`grade-${grade}`}>
            {name} <span class="bar" style={{ width: `${(100 * timesGiven(sitting, grade)) / most}%` }} />
            <b>{timesGiven(sitting, grade)}</b>
          </li>
        ))}
      </ul>
      {missed.length > 0 && (
        <div class="missed">
          <h2>Forgotten</h2>
          <ul>
            {missed.map(({ card, front }) => (
              <li key={card} dir="auto">
                {front}
              </li>
            ))}
          </ul>
        </div>
      )}
    </>
  );
}
