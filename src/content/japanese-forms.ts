// Japanese words that share a kanji are often different words, as 開く and 開ける are. So endings are checked in full.

/** By the last kana of a verb: what stands for it before ます, ない, ば and う, and in the て and た forms. */
const VERB_STEMS: Record<string, string> = {
  う: 'い わ え お っ',
  く: 'き か け こ [いっ]',
  ぐ: 'ぎ が げ ご い',
  す: 'し さ せ そ し',
  つ: 'ち た て と っ',
  ぬ: 'に な ね の ん',
  ぶ: 'び ば べ ぼ ん',
  む: 'み ま め も ん',
  る: 'り? ら? れ [ろよ] っ?',
};

/** Each gives what may follow a word once its last kana is off. */
const ENDINGS = new Map(
  Object.entries(VERB_STEMS).map(([last, stems]) => {
    const [i, a, e, o, te] = stems.split(' ');
    const past = '(?:[ただ][らり]?|[てで](?:い(?:る|た|ます))?)';
    return [
      last,
      new RegExp(
        `^(?:${i}(?:ま(?:す|した|せん|しょう)|たい)|${a}な(?:い|かった)|${e}ば|${o}う|${te}${past})$`,
      ),
    ];
  }),
).set('い', /^(?:く(?:て|ない)?|かった|ければ)$/);

/** What may follow any word: a copula, a particle, or "to do". */
const ADDITION = /^(?:です|でした|だ|な|は|とは|する|します|しました|した|して)$/;

export function isJapaneseFormOf(word: string, form: string): boolean {
  // Two kana are the start of too many other words, as どう is of どうして.
  if (/^\p{sc=Hiragana}{1,2}$/u.test(word)) return false;
  if (form.startsWith(word) && ADDITION.test(form.slice(word.length))) return true;
  const stem = word.slice(0, -1);
  const endings = ENDINGS.get(word.slice(-1));
  return stem !== '' && form.startsWith(stem) && (endings?.test(form.slice(stem.length)) ?? false);
}

const MAX_ENDING = 7;

/** Whether a sentence has a form of a word such as 食べる, whose ending the word splitter cuts off. */
export function hasJapaneseFormOf(word: string, sentence: string): boolean {
  if (!/^\p{sc=Han}+\p{sc=Hiragana}+$/u.test(word)) return false;
  const stem = word.slice(0, -1);
  const [, ...rests] = sentence.split(stem);
  const endings = rests.flatMap((rest) => Array.from({ length: MAX_ENDING }, (_, i) => rest.slice(0, i + 1)));
  return endings.some((ending) => stem + ending === word || isJapaneseFormOf(word, stem + ending));
}
