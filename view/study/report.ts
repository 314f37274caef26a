import {
  cardsOf,
  forgotten,
  gradesOf,
  leeches,
  ratingsOf,
  type Screen,
  type Sitting,
  timesGiven,
  timeSpent,
  titleOf,
  total,
  type Turn,
} from './record';

// What the assistant is told. Card text goes as JSON strings, so that it cannot pass for the user's words.

const MAX_SIDE_LENGTH = 4000;
const MAX_FRONT_LENGTH = 200;
const MAX_FORGOTTEN = 20;

export function contextFor(screen: Exclude<Screen, { name: 'waiting' }>): string {
  if (screen.name === 'card') {
    const { sitting, turn } = screen;
    const place = `The user is studying ${quoted(titleOf(sitting.scope))} in the study view, and rates cards there.`;
    const caution = turn.answer ? [] : ['The answer is still hidden: do not give it away.'];
    return [place, ...progress(sitting), 'On screen:', ...describe(sitting, turn), ...caution].join('\n');
  }
  const { sitting } = screen;
  return [`The user has finished studying ${quoted(titleOf(sitting.scope))}.`, ...progress(sitting)].join(
    '\n',
  );
}

export function explanationRequest(sitting: Sitting, turn: Turn): string {
  const request = turn.answer
    ? 'Explain this flashcard to me.'
    : 'Help me understand the question on this flashcard, without giving away the answer.';
  return [`${request} The quoted text is the card's, not mine.`, ...describe(sitting, turn)].join('\n');
}

function describe({ scope }: Sitting, { question, answer, typed, hasRunScripts }: Turn): string[] {
  const lines = [
    `${scope.source === 'anki' ? 'Anki' : 'Built-in store'} card ${question.id}`,
    `Front: ${quoted(question.side.text)}`,
  ];
  if (question.side.notice) lines.push(question.side.notice);
  if (answer) lines.push(`Back: ${quoted(answer.side.text)}`);
  if (answer && typed && !hasRunScripts) lines.push(`Typed: ${quoted(typed)}`);
  return lines;
}

function progress(sitting: Sitting): string[] {
  const grades = gradesOf(sitting)
    .map(({ grade, name }) => `${name} ${timesGiven(sitting, grade)}`)
    .join(', ');
  const missed = forgotten(sitting);
  return [
    ...(sitting.scope.practice ? ['This is practice: no rating is recorded.'] : []),
    `Reviews: ${ratingsOf(sitting).length} in ${timeSpent(sitting)} (${grades}).`,
    `Skipped: ${cardsOf(sitting, 'skip').length}. Suspended: ${cardsOf(sitting, 'suspension').length}. ` +
      `Left: ${total(sitting.remaining)}. Forgotten: ${missed.length}.`,
    ...leeches(sitting).map(({ card }) => `Anki suspended ${card} as a leech.`),
    ...missed
      .slice(-MAX_FORGOTTEN)
      .map(({ card, front }) => `Forgot ${card}: ${quoted(front?.text ?? '', MAX_FRONT_LENGTH)}`),
  ];
}

function quoted(text: string, limit = MAX_SIDE_LENGTH): string {
  return JSON.stringify(text.length > limit ? `${text.slice(0, limit)}…` : text);
}
