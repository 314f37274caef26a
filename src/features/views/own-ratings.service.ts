import { Injectable } from '@nestjs/common';
import { InputError } from '../../errors';
import { quote } from '../../toolkit';
import { UndoService } from '../history/undo.service';

const MAX_REMEMBERED = 10_000;

/** The view works in read-only mode, so it may undo its own ratings and nothing else. */
@Injectable()
export class OwnRatingsService {
  private readonly ratings = new Map<string, 'made' | 'undone'>();

  constructor(private readonly changes: UndoService) {}

  remember(changeId: string): void {
    this.ratings.set(changeId, 'made');
    const [oldest = ''] = this.ratings.keys();
    if (this.ratings.size > MAX_REMEMBERED) this.ratings.delete(oldest);
  }

  /** Safe to repeat, as the view does after a lost reply. */
  async undo(changeId: string): Promise<{ warning?: string }> {
    const state = this.ratings.get(changeId);
    if (!state) {
      throw new InputError(
        `Change ${quote(changeId)} is not a rating made in the view since the server started. The assistant can reverse it with undo_change.`,
      );
    }
    if (state === 'undone') return {};
    const { warning } = await this.changes.undo(changeId);
    this.ratings.set(changeId, 'undone');
    return { warning };
  }
}
