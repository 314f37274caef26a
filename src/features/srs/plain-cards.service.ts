import { Injectable } from '@nestjs/common';
import { type PlainCard, Store } from '../../collection/store';
import { InputError } from '../../errors';
import { quote, shortened } from '../../wording';

export const mentionPlain = ({ front }: Pick<PlainCard, 'front'>): string =>
  `the store card ${quote(shortened(front, 40))}`;

@Injectable()
export class PlainCardsService {
  constructor(private readonly store: Store) {}

  async require(id: number): Promise<PlainCard> {
    const [card] = await (await this.store.plain()).get([id]);
    if (!card)
      throw new InputError(`The built-in store has no card ${id}. Find its card_id with list_cards.`);
    return card;
  }

  async storedIn(): Promise<string> {
    return `the built-in store at ${await this.store.identify()}, not Anki`;
  }
}
