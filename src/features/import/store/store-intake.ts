import type { Place, Problem } from '../../../formats/lists/types';
import type { Change } from '../../../journal';
import { quote } from '../../../toolkit';
import { Tally } from '../../move';
import { type CardDraft, type CardStore, planAdding, type WholeCard } from '../../store';
import type { Candidate } from './candidates';

/** Adds a file's cards to the store, and keeps count of what became of each. */
export class StoreIntake {
  readonly added: WholeCard[] = [];
  readonly tally = new Tally();
  readonly skippedLines = new Set<number>();
  readonly notices: Problem[] = [];
  skipped = 0;
  /** Of the skipped cards, those that the file has reviews for. */
  skippedWithReviews = 0;
  /** Who has each front: a line of the file, or a card of the store. */
  private readonly holders = new Map<string, string>();

  constructor(
    private readonly store: CardStore,
    /** Absent in a dry run. */
    private readonly change?: Change,
  ) {}

  /** One transaction: all of these are added, or none. */
  async take(given: Candidate[]): Promise<void> {
    const candidates = await this.withoutReworded(given);
    const groups = candidates.map(({ cards }) => cards.map(({ draft }) => draft));
    const plan = planAdding(this.store, groups);
    const { cards: added, sameFront } = await (this.change ? plan.apply(this.change) : plan.preview());
    for (const { card_id, front } of await this.store.get(sameFront))
      this.holders.set(front, `card ${card_id}`);

    // The added cards come back in the order given, less those that were skipped.
    let next = 0;
    for (const { line, sheet, cards } of candidates) {
      for (const { draft, losses } of cards) {
        const card = added[next];
        if (card?.front !== draft.front || card.back !== draft.back) {
          this.skip(line, draft);
          continue;
        }
        next++;
        this.added.push(card);
        this.tally.move(losses);
        this.noteFront({ line, sheet }, card.front);
      }
    }
  }

  /** A package's card keeps its id, so the store may have it in other words. Ids are times: it takes a second sign. */
  private async withoutReworded(candidates: Candidate[]): Promise<Candidate[]> {
    const ids = candidates.flatMap(({ cards }) => cards.flatMap(({ draft }) => draft.card_id ?? []));
    const stored = new Map((await this.store.get(ids)).map((card) => [card.card_id, card]));
    return candidates.map(({ line, sheet, cards }) => ({
      line,
      sheet,
      cards: cards.filter(({ draft }) => {
        const own = stored.get(draft.card_id ?? NaN);
        if (!own || (own.front === draft.front) === (own.back === draft.back)) return true;
        this.skip(line, draft);
        this.notices.push({
          line,
          reason: `Your card ${own.card_id} differs from the package's, and was kept.`,
        });
        return false;
      }),
    }));
  }

  private skip(line: number, { reviews }: CardDraft): void {
    this.skipped++;
    this.skippedLines.add(line);
    if (reviews?.length) this.skippedWithReviews++;
  }

  private noteFront({ line, sheet }: Place, front: string): void {
    const holder = this.holders.get(front);
    if (!holder) return void this.holders.set(front, `line ${line}${sheet ? ` of ${quote(sheet)}` : ''}`);
    this.notices.push({
      line,
      sheet,
      reason: `Added, though ${holder} has the same front, ${quote(front)}, with another back.`,
    });
  }
}
