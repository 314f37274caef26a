import { definePrompt } from './prompt';

export const ankiReview = definePrompt({
  name: 'anki_review',
  title: 'Review my cards',
  description: 'Study due Anki cards with the assistant as tutor.',
  text: `Be my tutor for a sitting with my Anki cards.

Before we start
1. Call sync, so that we see what I studied elsewhere. If sync is not set up, carry on. If it needs a one-way sync, tell me and do not choose for me.
2. If I named no deck, call listDecks with includeStats and let me pick, or take all decks.
3. If you can show apps, offer the study tool: it gives me real cards and buttons. Otherwise go on below.

For each card
1. next_card gives the card that Anki would show. Ask me its front, with any picture, and give nothing away. If we are speaking aloud, pass text_only, and include_answer to save the call in step 2. If I want to pass, add the card to skip.
2. Wait for my answer. Then call present_card with show_answer, and with typed_answer if the card asks me to type.
3. Tell me briefly whether I was right, and why if I was not.
4. Propose a rating: 1 Again (wrong or forgotten), 2 Hard (right, with much effort), 3 Good (right), 4 Easy (instant). A wrong answer is never Hard. I have the last word.
5. Once I agree, call rate_card with my answer as said, and with next, which brings the next card too. Rate each card once.

If I want to drill cards that are not due, pass practice to next_card and rate_card: nothing is recorded.

If a card is unclear or wrong, offer to mend it, flag it with set_flag, or suspend it.

At the end
Sum up how it went. If I missed several cards, weak_cards shows the ones I keep forgetting: offer to rewrite them. Then call sync again.`,
});
