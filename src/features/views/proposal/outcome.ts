import type { Recorded } from '../../../journal';
import { count, quote, shortened } from '../../../toolkit';
import type { NoteOutcome } from '../../notes';
import type { Entry } from './drafter.service';
import type { Choice, Outcome } from './protocol';

const MAX_TOLD_CHARACTERS = 400;

export interface Approved extends Recorded {
  deck: string;
  entries: Entry[];
  outcomes: NoteOutcome[];
}

/** What became of a proposal, in words for the user and for the assistant. */
export function outcomeOf(
  { deck, entries, outcomes, changeId, warning }: Approved,
  choices: Choice[],
): Outcome {
  const added = outcomes.filter(({ status }) => status === 'created');
  const missed = outcomes.filter(({ status }) => status !== 'created');
  const headline =
    added.length > 0 ? `Added ${count(added.length, 'note')} to ${quote(deck)}` : 'No note was added';

  const lines = choices.map((choice, index) => {
    const outcome = outcomes.find((each) => each.index === index);
    if (!outcome) return `notes[${index}]: dropped.`;
    const fate = outcome.noteId
      ? `added as note ${outcome.noteId}.`
      : `kept, but not added. ${causeOf(outcome)}`;
    const entry = entries.find((each) => each.index === index);
    return [`notes[${index}]: ${fate}`, ...editsOf(choice, entry?.proposed ?? {})].join(' ');
  });
  const change = changeId ? `, as change ${changeId}` : '';
  const warnings = warning ? [warning] : [];
  return {
    headline,
    remarks: [...missed.map((outcome) => `Draft ${outcome.index + 1}: ${causeOf(outcome)}`), ...warnings],
    report: [
      `The user has been through the drafts of propose_notes. ${headline}${change}. Do not add any of them yourself.`,
      ...lines,
      ...warnings,
    ].join('\n'),
  };
}

function causeOf({ error }: NoteOutcome): string {
  return error ?? 'It was skipped as a duplicate.';
}

function editsOf({ fields, tags }: Choice, proposed: Record<string, string>): string[] {
  const edited = Object.entries(fields).filter(([name, value]) => value !== proposed[name]);
  const told = (value: string): string => JSON.stringify(shortened(value, MAX_TOLD_CHARACTERS));
  return [
    ...edited.map(([name, value]) => `The user changed ${name} to ${told(value)}.`),
    ...(tags ? [`The user changed the tags to ${told(tags.join(' '))}.`] : []),
  ];
}
