import type { VNode } from 'preact';
import type { Replies } from '../../src/features/views/protocol';
import { counted } from '../home/work';

export type Report = Replies['import'];

/** The reports of two calls on one package, as one. */
export function joined(first: Report, second: Report): Report {
  return {
    ...second,
    created: first.created + second.created,
    skipped: first.skipped + second.skipped,
    failed: first.failed + second.failed,
    problems: [...first.problems, ...second.problems],
    notices: [...(first.notices ?? []), ...(second.notices ?? [])],
    decks: [...new Set([...first.decks, ...second.decks])],
    cards: first.cards + second.cards,
  };
}

interface Props {
  report: Report;
  /** False while it only says what would happen. */
  isDone: boolean;
}

export function Findings({ report, isDone }: Props): VNode {
  const { created, skipped, failed, remaining, examples = [] } = report;
  return (
    <>
      <div class="found" role="status">
        <h2>{headlineOf(report, isDone)}</h2>
        <p class="quiet">
          {created > 0 && <Decks names={report.decks} />}
          {skipped > 0 && ` ${skipped.toLocaleString('en')} skipped: already here, or twice in the file.`}
          {failed > 0 && created > 0 && (
            <span class="problem"> {failuresOf(report, isDone)}: see below.</span>
          )}
          {remaining && ` ${counted(remaining, 'note')} more will be read as they are added.`}
        </p>
      </div>
      {examples.length > 0 && (
        <table class="examples">
          <tr>
            <th>Front</th>
            <th>Back</th>
          </tr>
          {examples.map(({ front, back }) => (
            <tr key={front + back}>
              <td>
                <p dir="auto">{front}</p>
              </td>
              <td>
                <p dir="auto">{back}</p>
              </td>
            </tr>
          ))}
        </table>
      )}
    </>
  );
}

export function ReportRemarks({ report, isDone }: Props): VNode {
  const { failed, notices = [] } = report;
  const unit = report.read.format.includes('pkg') ? 'Note' : 'Line';
  const lines = (remarks: Report['problems']): string[] => byReason(remarks, unit);
  const unlisted = failed - report.problems.length;

  return (
    <>
      {report.warning && <p class="outcome">{report.warning}</p>}
      <Remarks
        isProblem
        title={failuresOf(report, isDone)}
        items={[...lines(report.problems), ...(unlisted > 0 ? [`And ${unlisted} more.`] : [])]}
      />

      <Remarks title="Worth a look" items={lines(notices)} />
    </>
  );
}

const failuresOf = ({ failed }: Report, isDone: boolean): string =>
  `${failed.toLocaleString('en')} ${isDone ? 'could not' : 'cannot'} be added`;

/** Each reason once, after all of its places. */
function byReason(remarks: Report['problems'], unit: string): string[] {
  const places = new Map<string, Set<string>>();
  for (const { line, lines = line, sheet, reason } of remarks) {
    // The tool's advice is for an assistant, and the page has no such argument.
    const text = reason.replace(
      /Name it in model_name, .*/,
      'To take it as plain cards, choose its front and back columns.',
    );
    places.set(text, (places.get(text) ?? new Set<string>()).add(`${lines}${sheet ? ` of ${sheet}` : ''}`));
  }
  return [...places].map(([text, its]) => {
    const list = [...its].join(', ');
    return `${unit}${/[,-]/.test(list) ? 's' : ''} ${list}: ${text}`;
  });
}

function headlineOf({ cards, remaining }: Report, isDone: boolean): string {
  if (isDone) return `Added ${counted(cards, 'card')}`;
  if (remaining) return `${counted(cards, 'card')} so far`;
  return cards > 0 ? `${counted(cards, 'card')} to add` : 'Nothing to add';
}

function Decks({ names }: { names: string[] }): VNode {
  if (names.length > 1) return <>In several decks.</>;
  return (
    <>
      In the deck <bdi>{names[0]?.replaceAll('::', ' › ')}</bdi>.
    </>
  );
}

function Remarks({
  title,
  items,
  isProblem,
}: {
  title: string;
  items: string[];
  isProblem?: boolean;
}): VNode | null {
  if (items.length === 0) return null;
  return (
    <details class={isProblem ? 'remarks failed' : 'remarks'} open={isProblem}>
      <summary>{title}</summary>
      <ul>
        {items.map((item) => (
          <li key={item}>{item}</li>
        ))}
      </ul>
    </details>
  );
}
