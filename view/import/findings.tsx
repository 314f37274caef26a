import { compact } from 'es-toolkit';
import type { VNode } from 'preact';
import type { Imported } from '../../src/features/views/file-protocol';
import type { Outline } from '../../src/formats/lists/outline';
import { counted, deckTitle } from '../app/words';
import { byReason, isPackage } from './report';
import { inImportWords } from './words';

const MAX_NAMED_DECKS = 3;

interface Props {
  report: Imported;
  /** False while it only says what would happen. */
  isDone?: boolean;
}

export function Findings({ report, isDone }: Props): VNode {
  const { cards, skipped, failed, decks } = report;
  const foreseen = cards > 0 ? `${counted(cards, 'card')} to add` : 'Nothing to add';
  const named = decks.slice(0, MAX_NAMED_DECKS).map(deckTitle).join(', ');
  return (
    <div class="found" role="status">
      <h2>{isDone ? `Added ${counted(cards, 'card')}` : foreseen}</h2>
      <p class="quiet">
        {cards > 0 && (
          <>
            In the {decks.length > 1 ? 'decks' : 'deck'} <bdi>{named}</bdi>
            {decks.length > MAX_NAMED_DECKS && ' and others'}.
          </>
        )}
        {skipped > 0 && ` ${skipped.toLocaleString('en')} skipped: already here, or twice in the file.`}
        {failed > 0 && cards > 0 && <span class="problem"> {failuresOf(report, isDone)}: see below.</span>}
      </p>
    </div>
  );
}

export function Examples({
  examples = [],
  cards,
}: Pick<Outline, 'examples'> & { cards: number }): VNode | null {
  if (examples.length === 0) return null;
  return (
    <table class="examples">
      {cards > examples.length && <caption>And more</caption>}
      <thead>
        <tr>
          <th>Question</th>
          <th>Answer</th>
        </tr>
      </thead>
      <tbody>
        {examples.map(({ front, back }, at) => (
          <tr key={at}>
            <td>
              <p dir="auto">{front}</p>
            </td>
            <td>
              <p dir="auto">{back}</p>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** What fails or is left out. None of it is folded away. */
export function Remarks({ report, isDone, fileName }: Props & { fileName: string }): VNode {
  const { failed, problems, notices = [], message = '' } = report;
  const unit = isPackage(fileName) ? 'Note' : /\.xlsx$/i.test(fileName) ? 'Row' : 'Line';
  const unlisted = failed - problems.length;
  return (
    <div class="all-remarks">
      <List
        class="remarks failed"
        title={failuresOf(report, isDone)}
        items={[
          ...byReason(problems, unit),
          ...(unlisted > 0 ? [`And ${unlisted.toLocaleString('en')} more.`] : []),
        ]}
      />
      <List
        class="remarks"
        title="Worth a look"
        items={compact([...byReason(notices, unit), inImportWords(message, '')])}
      />
    </div>
  );
}

const failuresOf = ({ failed }: Imported, isDone?: boolean): string =>
  `${failed.toLocaleString('en')} ${isDone ? 'could not' : 'cannot'} be added`;

function List({
  title,
  items,
  class: kind,
}: {
  title: string;
  items: string[];
  class: string;
}): VNode | null {
  if (items.length === 0) return null;
  return (
    <div class={kind}>
      <h3>{title}</h3>
      <ul>
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </div>
  );
}
