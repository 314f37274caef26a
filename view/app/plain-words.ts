// The server words its messages for an assistant. What only an assistant can act on is put otherwise, or left out.

const REWORDED: [RegExp, string][] = [
  [
    /^Change \w+ was not undone: .*has changed since.*/s,
    'That cannot be undone as it is: some of it has been studied or changed since.',
  ],
  [
    /^Change \w+ was not undone: .*/s,
    'That cannot be undone as it is: some of it has been deleted or made again since.',
  ],
  [/^Change \w+ has nothing left to undo.*/s, 'There is nothing left to undo of that.'],
  [/^Change \w+ has already been undone.*/s, 'That has already been undone.'],
  [
    /^Change \w+ was made in another .*/s,
    'That was done in another Anki profile or store. Open that one first.',
  ],
  [/^Invalid parameters: .*/s, 'That is not a value that can be used here.'],
  [/\b(?:notes|cards|masks)\[(\d+)[\d, ]*\]: /g, ''],
  [/\b(note|card) \d{10,}(, \d{10,})*/g, 'a $1'],
  [/\bNote \d{10,}(, \d{10,})*/g, 'A note'],
  [/\bCard \d{10,}(, \d{10,})*/g, 'A card'],
  [/The FSRS memory( state)? of (.*?) was worked out/g, 'How well you know $2 was worked out'],
  [/FSRS memory( state)?/g, 'record of how well they are known'],
];

/** A tool's or an argument's name, an id, or JSON. */
const FOR_THE_ASSISTANT =
  /\b[a-z]+(_[a-z]+)+\b|\b[a-z]+[A-Z][a-z]\w*\b|\d{13}|\{"|\b[Pp]ass (force|history|merge)\b|\b(the user|Call|Repeat the same call)\b/;
/** The user's own words, paths and addresses, in which anything may stand. */
const NOT_OURS = /"(?:[^"\\]|\\.)*"(?!:)|\S*[\\/]\S*/g;
/** Up to a full stop that is in no quotation and no word. */
const SENTENCE = /(?:"(?:[^"\\]|\\.)*"|[^.?!\n]|[.?!](?=\S))+[.?!]?/g;

export function inPlainWords(message: string, otherwise = 'That could not be done.'): string {
  const reworded = REWORDED.reduce((text, [said, meant]) => text.replace(said, meant), message);
  const kept = (reworded.match(SENTENCE) ?? []).filter(
    (sentence) => !FOR_THE_ASSISTANT.test(sentence.replace(NOT_OURS, '')),
  );
  return (
    kept
      .map((sentence) => sentence.trim())
      .join(' ')
      .trim() || otherwise
  );
}
