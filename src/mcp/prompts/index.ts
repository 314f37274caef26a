import { ankiReview } from './anki-review';
import { twentyRules } from './twenty-rules';

export const PROMPTS = [ankiReview, twentyRules];
