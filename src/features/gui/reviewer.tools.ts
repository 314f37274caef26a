import { z } from 'zod';
import { onRefusal } from '../../collection';
import { AnkiCollection } from '../../collection/anki';
import { defineTool, type Output, prose, success, Tool } from '../../toolkit';
import { CardReader, warningAbout } from '../card-text';

const cardInfo = z.object({
  cardId: z.number(),
  question: z.string(),
  answer: z.string(),
  deckName: z.string(),
  modelName: z.string(),
  buttons: z.array(z.number()),
  nextReviews: z.array(z.string()),
  fields: z.record(z.string(), z.object({ value: z.string(), order: z.number() })),
});

const guiCurrentCard = defineTool({
  name: 'guiCurrentCard',
  title: "Get the card in Anki's reviewer",
  description: "Get the card that the user is reviewing in Anki's own window, with its answer.",
  effect: 'read',
  input: {},
  output: { success, cardInfo: cardInfo.nullable(), inReview: z.boolean(), warning: prose },
});

@Tool(guiCurrentCard)
export class GuiCurrentCardTool {
  constructor(
    private readonly anki: AnkiCollection,
    private readonly reader: CardReader,
  ) {}

  async run(): Promise<Output<typeof guiCurrentCard>> {
    const card = await this.anki.call('guiCurrentCard').catch(onRefusal('notInReview', () => null));
    if (!card) return { cardInfo: null, inReview: false };
    const rendered = { ...card, ord: card.fieldOrder };
    const read = await this.reader.read(rendered, { withAnswer: true });
    return {
      cardInfo: { ...card, question: read.front.text, answer: read.back?.text ?? '' },
      inReview: true,
      warning: warningAbout(rendered, read),
    };
  }
}

const guiShowQuestion = defineTool({
  name: 'guiShowQuestion',
  title: "Show the question in Anki's reviewer",
  description: "Show the question in Anki's own review window.",
  effect: 'screen',
  input: {},
  output: { success, inReview: z.boolean() },
});

@Tool(guiShowQuestion)
export class GuiShowQuestionTool {
  constructor(private readonly anki: AnkiCollection) {}

  async run(): Promise<Output<typeof guiShowQuestion>> {
    return { inReview: await this.anki.call('guiShowQuestion') };
  }
}

const guiShowAnswer = defineTool({
  name: 'guiShowAnswer',
  title: "Show the answer in Anki's reviewer",
  description: "Show the answer in Anki's own review window.",
  effect: 'screen',
  input: {},
  output: { success, inReview: z.boolean() },
});

@Tool(guiShowAnswer)
export class GuiShowAnswerTool {
  constructor(private readonly anki: AnkiCollection) {}

  async run(): Promise<Output<typeof guiShowAnswer>> {
    return { inReview: await this.anki.call('guiShowAnswer') };
  }
}
