import type { VNode } from 'preact';
import { FLAGS } from '../../src/features/views/flags';
import type { CardRow } from '../../src/features/views/lists/protocol';
import { dayInWords, deckTitle } from '../app/words';
import { Icon } from '../parts/icon';
import { Typeset } from './typeset';

const STATE_NAMES = {
  new: 'New',
  learning: 'Learning',
  review: 'Review',
  suspended: 'Suspended',
  buried: 'Buried',
};

interface Props {
  row: CardRow;
  isChosen: boolean;
  isOpen: boolean;
  /** Absent where nothing can be done to cards. `isRange` reaches back to the last one chosen. */
  onChoose?: (isChosen: boolean, isRange: boolean) => void;
  onOpen: () => void;
}

export function Row({ row, isChosen, isOpen, onChoose, onOpen }: Props): VNode {
  const { id, front, back, deck, state, due, flag } = row;
  return (
    <>
      {onChoose && (
        <label class="choose">
          <input
            type="checkbox"
            aria-labelledby={`front-${id}`}
            checked={isChosen}
            onClick={({ currentTarget, shiftKey }) => onChoose(currentTarget.checked, shiftKey)}
          />
        </label>
      )}
      <button type="button" class="card-row" aria-current={isOpen || undefined} onClick={onOpen}>
        <b id={`front-${id}`} dir="auto">
          {front.length > 0 ? <Typeset line={front} /> : 'A card with no text'}
        </b>
        <span class="back" dir="auto">
          <Typeset line={back} />
        </span>
        <small>
          <bdi class="home">{deckTitle(deck)}</bdi>
          {flag > 0 && (
            <span class={`flag-${flag}`} role="img" aria-label={`${FLAGS[flag]} flag`}>
              <Icon name="flag" />
            </span>
          )}{' '}
          <span class={`state is-${state}`}>
            {state === 'review' && due ? `Due ${dayInWords(due)}` : STATE_NAMES[state]}
          </span>
        </small>
      </button>
    </>
  );
}
