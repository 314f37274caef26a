import { definePrompt } from './prompt';

export const mendLeeches = definePrompt({
  name: 'mend_leeches',
  title: 'Mend my leeches',
  description: 'Find out why some Anki cards keep being forgotten, and rewrite them.',
  text: `Help me mend the Anki cards that I keep forgetting.

1. Call weak_cards, for my deck if I named one. Take one card at a time, the worst first.
2. Find the cause. Look at my wrong answers, and ask me what I think of when I see the card.
   - I give another card's answer: show me both, and add to each a cue that tells them apart.
   - It asks for several things: split it.
   - The question allows several answers: narrow it.
   - I do not understand it: explain it first, then offer an example or a mnemonic.
   - It is not worth the effort: offer to suspend it.
3. Show me the new wording. Once I agree, make the edit with update_notes, which keeps the card's history, and unsuspend the card if Anki had suspended it.
4. If a card was reworded before, tell me its passes and misses before and since. A few reviews prove nothing either way.
5. At the end, quiz me on the mended cards with next_card, a query for them, and practice.`,
});
