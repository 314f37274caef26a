import { SimilarityIndex } from '../../src/content/similarity-index';

const cardOf = (text) => {
  const [question, answer = ''] = text.split(' > ');
  return { question, answer };
};

function found(stored: string[], added: string) {
  const index = new SimilarityIndex();
  stored.forEach((text, id) => index.set(id, cardOf(text)));
  return index.find(cardOf(added)).map(({ id }) => stored[id]);
}

test.each([
  ['Who wrote Emma? > Austen', 'Author of Emma > Jane Austen'],
  ['What is osmosis? > one answer', 'Define: OSMOSIS. > quite another'],
  ['gato > cat', 'cat > el gato'],
  ['{{c1::Canberra}} is the capital of Australia', 'What is the capital of Australia? > Canberra'],
  ['{{c1::Lima}} is in Peru', 'Lima is in {{c1::Peru}}'],
  ['Столица России? > Москва', 'Какой город является столицей России? > Москва'],
  ['中国的首都是哪里？ > 北京', '哪个城市是中国的首都 > 北京'],
  ['كِتَاب > book', 'كتاب > a book'],
])('%s is like %s', (stored, added) => {
  expect(found([stored], added)).toEqual([stored]);
});

test.each([
  ['capital of Austria > Vienna', 'capital of Australia > Canberra'],
  ['Official language of Austria > German', 'Official language of Germany > German'],
  ['When did World War I end? > 1918', 'When did World War II end? > 1945'],
  ['12 - 5 > 7', '5 - 12 > -7'],
  ['7 × 8 > 56', '7 + 8 > 15'],
  ['Is a whale a mammal? > Yes', 'Is a bat a mammal? > Yes'],
  ['I am hungry > Tengo hambre', 'I am not hungry > No tengo hambre'],
  ['日本の首都は？ > 東京', '中国の首都は？ > 北京'],
  ['～年 > ~ years', '～歳 > ~ years old'],
  ['this morning > 今朝', 'morning > 朝'],
  ['? > !', '… > .'],
])('%s is not like %s', (stored, added) => {
  expect(found([stored], added)).toEqual([]);
});

test('an answer that many cards share is no sign of a rewording', () => {
  const nouns = 'mur lit pont chat chien livre stylo sac pied bras nez'.split(' ');
  const stored = nouns.map((noun) => `gender of ${noun} > masculine`);
  expect(found(stored, 'gender of dos > masculine')).toEqual([]);
  expect(found(stored, 'lit: gender? > masculine')).toEqual(['gender of lit > masculine']);
});

test('finds the one among thousands of the same pattern, the closest first', () => {
  const stored = Array.from({ length: 5000 }, (_, n) => `What does term ${n} mean? > definition ${n}`);
  expect(found([...stored, 'Term 7 > something else'], 'Define term 7 > definition 7')).toEqual([
    stored[7],
    'Term 7 > something else',
  ]);
});
