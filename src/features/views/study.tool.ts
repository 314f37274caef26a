import { z } from 'zod';
import { PAGE_RESULT_CHARACTERS } from '../../config/limits';
import { InputError, UnavailableError } from '../../errors';
import { defineTool, type Input, type Output, Reply, Tool } from '../../toolkit';
import { PresenterService } from '../review';
import { KeptSittings } from './kept-sittings';
import { type Scope, scopeShape, sourceSchema } from './protocol';
import { SourcesService } from './sources.service';

const tool = {
  ...defineTool({
    name: 'study',
    title: 'Study cards',
    description: 'Open a view where the user studies and rates due cards. query searches Anki, q the store.',
    effect: 'read',
    page: 'study',
    input: { ...scopeShape, source: sourceSchema.optional() },
    output: {},
  }),
  // Its keys are those of next_card or of due_cards, and listing both again would cost tokens.
  output: z.looseObject({}),
};

type Opening = Reply<Output<typeof tool>>;

const VIEW_ADVICE = 'If the study view is showing, the user answers and rates there: do not quiz them too.';
const TEXT_ADVICE = 'Otherwise ask this card, then use present_card and rate_card.';
const PICTURE_ADVICE = 'Otherwise call present_card for the picture, ask the card, then use rate_card.';

@Tool(tool)
export class StudyTool {
  constructor(
    private readonly sources: SourcesService,
    private readonly presenter: PresenterService,
    private readonly sittings: KeptSittings,
  ) {}

  async run({ source, deck_name, query, q, practice }: Input<typeof tool>): Promise<Opening> {
    const chosen = source ?? (q || !this.sources.offered.includes('anki') ? 'store' : 'anki');
    const scope = { source: chosen, deck_name, query, q, practice };
    if (chosen === 'store' && query)
      throw new InputError('query searches only Anki. For the built-in store, use q.');
    if (chosen === 'store') return this.openStore(scope);
    try {
      return await this.openAnki(scope);
    } catch (error) {
      // Someone without Anki should not have to name the store.
      const isOpenChoice = !source && !deck_name && !query && error instanceof UnavailableError;
      if (!isOpenChoice || !(await this.storeHasCards())) throw error;
      return this.openStore(
        { source: 'store', practice },
        `This is the built-in store, not Anki. ${error.message}`,
      );
    }
  }

  private async openAnki({ deck_name, query, q, practice }: Scope): Promise<Opening> {
    this.sources.require('anki');
    this.sittings.forget({ source: 'anki', deck_name, query, practice });
    if (q)
      throw new InputError(
        'q searches only the built-in store. For Anki, choose cards with deck_name or query.',
      );
    const { data, images } = await this.presenter.next({ deckName: deck_name, query, practice });
    // The data is sent twice, as text and structured.
    const fits = JSON.stringify([data, data, images]).length <= PAGE_RESULT_CHARACTERS;
    const advice = fits || images.length === 0 ? TEXT_ADVICE : PICTURE_ADVICE;
    const message = data.message ?? `${VIEW_ADVICE} ${advice}`;
    return new Reply({ source: 'anki', ...data, message }, { content: fits ? images : [] });
  }

  private async openStore(scope: Scope, warning?: string): Promise<Opening> {
    const store = this.sources.get('store');
    this.sittings.forget(scope);
    if (scope.deck_name) await store.requireDeck(scope.deck_name);
    const { card, remaining } = await store.choose({ ...scope, skip: [] });
    const [otherwise, nothing] = scope.practice
      ? ['quiz them from list_cards, and grade nothing', 'There is no card to practise.']
      : ['ask this card, then use due_cards and grade_card', 'Nothing is due for now.'];
    return new Reply({
      source: 'store',
      card: card ? { card_id: card.card_id, front: card.front } : null,
      remaining,
      practice: scope.practice,
      message: card ? `${VIEW_ADVICE} Otherwise ${otherwise}.` : nothing,
      warning,
    });
  }

  private async storeHasCards(): Promise<boolean> {
    const { decks } = await this.sources.decks();
    return decks.some(({ scope }) => scope.source === 'store');
  }
}
