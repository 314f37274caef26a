import type { Type } from '@nestjs/common';
import { z } from 'zod';
import type { Place } from '../../journal';
import { defineWrite, type Input, nonBlank, type PlanOf, Tool } from '../../toolkit';
import { UndoService } from './undo.service';

const tool = defineWrite({
  name: 'undo_change',
  title: 'Undo a change',
  description:
    'Reverse one change by its changeId. Refuses to overwrite later work; ask the user before force.',
  effect: 'change',
  input: { change_id: nonBlank, force: z.boolean().default(false) },
  output: { undone: z.string(), restored: z.string() },
});

@Tool(tool)
export class UndoChangeTool {
  constructor(private readonly undoing: UndoService) {}

  places({ change_id }: Input<typeof tool>): Promise<Type<Place>[]> {
    return this.undoing.placesOf(change_id);
  }

  plan({ change_id, force }: Input<typeof tool>): Promise<PlanOf<typeof tool>> {
    return this.undoing.plan(change_id, force);
  }
}
