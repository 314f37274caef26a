import { differencesOf } from '../../src/features/views/lists/differences';
import { lineOf, withoutStress } from '../../src/features/views/lists/line';
import { inPlainWords } from '../../view/app/plain-words';
import { queryOf } from '../../view/cards/filters';
import { ROW_HEIGHT, windowOf } from '../../view/cards/window';
import { entriesOf, wordsOf } from '../../view/changes/entries';

describe('the rows in sight', () => {
  it.each([1, 30, 200_000, 1_000_000])('cover the panel from the first to the last of %i', (total) => {
    const { height } = windowOf(total, 0, 600);
    for (const share of [0, 0.37, 1]) {
      const scrolled = Math.max(0, height - 600) * share;
      const { first, end, top } = windowOf(total, scrolled, 600);
      expect(top).toBeLessThanOrEqual(scrolled);
      expect(top + (end - first) * ROW_HEIGHT).toBeGreaterThanOrEqual(Math.min(height, scrolled + 600));
      expect(end - first).toBeLessThan(30);
    }
    expect(windowOf(total, height, 600).end).toBe(total);
  });
});

it('keeps a filter literal, and an "or" within its search', () => {
  expect(queryOf({})).toBe('deck:*');
  expect(queryOf({ deck: 'a_"b', state: 'due', q: 'x or y' })).toBe('("deck:a\\_\\"b") (is:due) (x or y)');
});

it('cuts a row after a formula, not inside it', async () => {
  const line = await lineOf(`${'a'.repeat(235)} \\(x + y + z\\) and more`);
  expect(line.slice(1)).toEqual([{ math: expect.stringMatching(/^<math.*<mi>z<\/mi>.*<\/math>$/) }, '…']);
});

it('takes the marks of stress out of a row, and leaves other asterisks', () => {
  const sums = '2*3*4, a * b * c, \\(x^* + y^*\\)';
  expect(withoutStress(`**a b**, *c*, <u>d</u>, ~~e~~; ${sums}`)).toBe(`a b, c, d, e; ${sums}`);
});

describe('changes', () => {
  const at = (minute: number, summary: string) => ({
    changeId: `${minute}`,
    time: new Date(minute * 60_000).toISOString(),
    summary,
  });

  it('are folded for each sitting', () => {
    const changes = [
      at(100, 'Rated a'),
      at(99, 'Graded b'),
      at(50, 'Rated c'),
      at(49, 'Edited d'),
      at(48, 'Rated e'),
    ];
    expect(entriesOf(changes).map((entry) => entry.changes.length)).toEqual([2, 1, 1, 1]);
  });

  it.each([
    ['Edited "say \\"hi\\" (loud)" (1 note)', 'Edited “say "hi" (loud)”', '1 note'],
    ['Undid: Undid: Deleted "a" (2 notes, 1 deck)', 'Redid: Deleted “a”', '2 notes, 1 deck'],
    ['Undid: Undid: Undid: Deleted "a" (1 note)', 'Undid: Deleted “a”', '1 note'],
    ['Set flag 1 on "a" (1 card)', 'Put the red flag on “a”', '1 card'],
    ['A damaged record', 'A damaged record', ''],
  ])('read %s in plain words', (summary, sentence, tally) => {
    const words = wordsOf(summary);
    expect([words.sentence.replace(/[\u2068\u2069]/g, ''), words.tally]).toEqual([sentence, tally]);
  });

  it('show the markup where only that differs, and a field called Tags beside the tags', () => {
    const before = { 'field Back': 'cat', 'field Tags': 'a', 'field Same': 's', 'tag t': true };
    const after = { 'field Back': '<b>cat</b>', 'field Tags': 'b', 'field Same': 's' };
    const text = (marked) => marked.map((piece) => piece.text).join('');
    const told = differencesOf(before, after, 0).map((each) =>
      'value' in each ? [each.what, each.value] : [each.what, text(each.before), text(each.after)],
    );
    expect(told).toEqual([
      ['Back', 'cat', '<b>cat</b>'],
      ['Tags', 'a', 'b'],
      ['Tags removed', 't'],
    ]);
  });
});

it.each([
  ['The deck "my_deck" is empty. Call list_decks to see them.', 'The deck "my_deck" is empty.'],
  ['cards[0]: The front is empty.', 'The front is empty.'],
  ['Give columns such as {"Front":3}.', 'That could not be done.'],
  ['Card 1799070763143 is suspended.', 'A card is suspended.'],
])('tells a person %j as %j', (message, told) => expect(inPlainWords(message)).toBe(told));
