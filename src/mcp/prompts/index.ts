import { ankiReview } from './anki-review';
import { catchUp } from './catch-up';
import { examPrep } from './exam-prep';
import { twentyRules } from './twenty-rules';

export const PROMPTS = [ankiReview, twentyRules, catchUp, examPrep];
