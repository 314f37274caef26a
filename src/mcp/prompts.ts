import { McpController, Prompt, type PromptResult } from '@rekog/mcp-nest';

const REVIEW = `Be my tutor for a sitting with my Anki cards.

Before we start
1. Call sync, so that we see what I studied elsewhere. If sync is not set up, carry on. If it needs a one-way sync, tell me and do not choose for me.
2. If I named no deck, call listDecks with includeStats and let me pick, or take all decks.
3. If you can show apps, offer the study tool: it gives me real cards and buttons. Otherwise go on below.

For each card
1. next_card gives the card that Anki would show. Ask me its front, with any picture, and give nothing away. If we are speaking aloud, pass text_only. If I want to pass, add the card to skip.
2. Wait for my answer. Then call present_card with show_answer, and with typed_answer if the card asks me to type.
3. Tell me briefly whether I was right, and why if I was not.
4. Propose a rating: 1 Again (wrong or forgotten), 2 Hard (right, with much effort), 3 Good (right), 4 Easy (instant). A wrong answer is never Hard. I have the last word.
5. Once I agree, call rate_card with next, which brings the next card too. Rate each card once.

If a card is unclear or wrong, offer to mend it, flag it with set_flag, or suspend it.

At the end
Sum up how it went. If I missed several cards, weak_cards shows the ones I keep forgetting: offer to rewrite them. Then call sync again.`;

const RULES = `Help me write flashcards that I will remember. This advice follows Piotr Wozniak's "Twenty rules of formulating knowledge" (1999).

Understand first
1. Make no card for something I do not understand. Explain it to me first.
2. Let me see the whole topic before we cut it into pieces.
3. Start with the basics. They are cheap to keep, and everything else rests on them.

Keep each card small
4. One fact a card, with the shortest answer that is still right.
5. Use cloze gaps to turn a good sentence into cards quickly.
6. Add a picture when it says it better than words.
7. Offer a mnemonic for what will not stick.
8. For diagrams and maps, hide one part of the picture at a time.
9. Never ask for an unordered set. Ask about its members.
10. Break a sequence into short, overlapping steps.

Make recall unambiguous
11. Where two cards could be confused, add what tells them apart.
12. Cut every word that does not help.
13. Tie new facts to things I already know.
14. Use examples from my own life.
15. Prefer a vivid example to a dull one.
16. Give context with a short label, not a long preamble.
17. Asking an important fact from two sides is worth the extra card.

Keep cards true
18. Note the source, outside the part I must recall.
19. Date anything that may change.
20. Choose what matters most. Every card costs review time for years.

Show me your drafts before adding them. Then add them in one batch, and tell me of any duplicate or similar card that the result reports.`;

@McpController()
export class Prompts {
  @Prompt({
    name: 'anki_review',
    title: 'Review my cards',
    description: 'Study due Anki cards with the assistant as tutor.',
  })
  review(): PromptResult {
    return asUser(REVIEW);
  }

  @Prompt({
    name: 'twenty_rules',
    title: 'Write good cards',
    description: 'Rules for writing cards that are easy to remember.',
  })
  rules(): PromptResult {
    return asUser(RULES);
  }
}

function asUser(text: string): PromptResult {
  return { messages: [{ role: 'user', content: { type: 'text', text } }] };
}
