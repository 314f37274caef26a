import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SimilarityIndex } from '../src/content/similarity-index';

export interface Verdict {
  pair: string;
  same: boolean;
  warned: boolean;
}

/** Stores the first card of each pair, and looks the second up. */
export function judgePairs(set: 'tuning' | 'held-out'): Verdict[] {
  const lines = readFileSync(join(__dirname, 'similarity-pairs', `${set}.txt`), 'utf8').split('\n');
  return lines
    .filter((line) => line && !line.startsWith('#'))
    .map((pair) => {
      const [label, question = '', answer = '', otherQuestion = '', otherAnswer = ''] = pair
        .split('|')
        .map((cell) => cell.trim());
      const index = new SimilarityIndex();
      index.set(1, { question, answer });
      const matches = index.find({ question: otherQuestion, answer: otherAnswer });
      return { pair, same: label === 'same', warned: matches.length > 0 };
    });
}
