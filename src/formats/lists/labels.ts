/** What a column holds, going by its name. `other` is a usual label that says nothing about the side, and `group` one for a value that many rows share. */
export type Role = 'front' | 'back' | 'other' | 'group' | 'tags' | 'deck' | 'noteType' | 'id';

const LABELS: Record<Role, string> = {
  front: `front, front side, question, q, word, term, expression, phrase, prompt, vocab, vocabulary, headword,
    text, cloze, side 1, side a, vorderseite, frage, wort, begriff, vokabel, recto, mot, terme, anverso, pregunta,
    palabra, termino, frente, pergunta, palavra, domanda, parola, vraag, woord, pytanie, вопрос, слово, термин,
    単語, 表面, 問題, 質問, 单词, 词语, 问题, 正面, 단어, 질문, 앞면`,
  back: `back, back side, answer, a, meaning, definition, translation, response, gloss, side 2, side b, back extra,
    ruckseite, antwort, bedeutung, ubersetzung, verso, reponse, traduction, sens, reverso, respuesta, significado,
    traduccion, definicion, resposta, traducao, risposta, traduzione, significato, antwoord, vertaling, odpowiedz,
    ответ, перевод, значение, 意味, 裏面, 答え, 訳, 意思, 释义, 翻译, 答案, 背面, 뜻, 의미, 답, 뒷면`,
  other: `reading, pronunciation, example, example sentence, sentence, note, extra, hint, comment, explanation,
    description, context, source, plural,
    image, picture, audio, ipa, kanji, kana, furigana, romaji, hanzi, pinyin, character, simplified, traditional,
    country, capital, beispiel, exemple, ejemplo, пример, 読み, 例文, 拼音, 例句, english, spanish, french, german,
    italian, portuguese, dutch, swedish, polish, russian, ukrainian, greek, latin, turkish, arabic, hebrew, hindi,
    chinese, mandarin, japanese, korean, vietnamese, thai, deutsch, englisch, spanisch, franzosisch, francais,
    anglais, espanol, ingles, italiano, inglese, portugues, nederlands, engels, русский, английский, 日本語, 英語, 中文`,
  group: 'part of speech, pos, gender, category, topic, level, lesson, chapter',
  tags: 'tag, schlagworter, etiqueta, etiquette, теги, タグ, 标签',
  deck: 'deck, deck name, stapel, mazo, paquet, колода',
  noteType: 'note type, model name',
  id: 'guid, id, uuid, note id, card id, #, no., nr., №',
};

/** Any cell may be taken for a name. */
const MAX_NAME_CHARACTERS = 500;

const ROLES = new Map(
  Object.entries(LABELS).flatMap(([role, labels]) =>
    labels.split(',').map((label) => [nameKey(label), role as Role]),
  ),
);

/** A name without its case, accents, spacing and closing colon. */
export function nameKey(name: string): string {
  return name
    .slice(0, MAX_NAME_CHARACTERS)
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\s_*:-]/g, '');
}

/** Also knows plurals, and labels with a remark: "Words", "Meaning (English)". */
export function roleOf(label: string): Role | undefined {
  const key = nameKey(label.replace(/\([^()]*\)\s*$/, ''));
  return ROLES.get(key) ?? (key.length > 3 ? ROLES.get(key.replace(/s$/, '')) : undefined);
}
