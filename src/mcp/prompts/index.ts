import { ankiReview } from './anki-review';
import { cardsFromDocument } from './cards-from-document';
import { catchUp } from './catch-up';
import { examPrep } from './exam-prep';
import { mendLeeches } from './mend-leeches';
import { twentyRules } from './twenty-rules';

export const PROMPTS = [ankiReview, twentyRules, cardsFromDocument, catchUp, examPrep, mendLeeches];
