import { definePrompt } from './prompt';

export const twentyRules = definePrompt({
  name: 'twenty_rules',
  title: 'Write good cards',
  description: 'Rules for writing cards that are easy to remember.',
  text: `Help me write flashcards that I will remember. This advice follows Piotr Wozniak's "Twenty rules of formulating knowledge" (1999).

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

Show me your drafts before adding them. Then add them in one batch, and tell me of any duplicate or similar card that the result reports.`,
});
