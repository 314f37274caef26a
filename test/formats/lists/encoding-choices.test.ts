import { encodingChoices } from '../../../src/formats/lists/encoding-choices';

const linesOf = (bytes: Buffer) =>
  Object.fromEntries(encodingChoices(bytes).map(({ encoding, line }) => [encoding, line]));
const hex = (text: string) => Buffer.from(text, 'hex');

it.each([
  ['windows-1252', hex('6361 66e9 2c80'.replaceAll(' ', '')), 'café,€'],
  ['windows-1251', hex('eaeef22c636174'), 'кот,cat'],
  ['shift_jis', hex('944c2c82cb82b1'), '猫,ねこ'],
  ['gbk', hex('c4e3bac32c6869'), '你好,hi'],
  ['euc-kr', hex('b9b02c7761746572'), '물,water'],
])('shows a line in %s, however far down the first such line is', (encoding, bytes, line) => {
  const file = Buffer.concat([
    Buffer.from('plain,line\r\n'.repeat(5000)),
    bytes,
    Buffer.from('\r\nlast,line'),
  ]);
  expect(linesOf(file)[encoding]).toBe(line);
});

it('leaves out an encoding that the bytes do not fit, but not one whose letter the sample cuts in two', () => {
  expect(linesOf(Buffer.from('caf\xe9\n', 'latin1'))).not.toHaveProperty('shift_jis');
  expect(linesOf(hex(`61${'944c'.repeat(20_000)}`)).shift_jis).toBe(`a${'猫'.repeat(59)}`);
});

it('shows the telling part of a long line', () => {
  expect(linesOf(Buffer.from(`${'x'.repeat(300)},ni\xf1o`, 'latin1'))['windows-1252']).toMatch(/,niño$/);
});

it('offers Unicode for UTF-16 with no mark, and nothing for a file that can be read as it is', () => {
  expect(linesOf(Buffer.from('niño,child\nsol,sun', 'utf16le'))['utf-16le']).toBe('niño,child');
  expect([Buffer.from('niño,child'), Buffer.from('\ufeffniño,child', 'utf16le')].map(linesOf)).toEqual([
    {},
    {},
  ]);
});
