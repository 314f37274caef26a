import { z } from 'zod';
import { defineTool, type Input, nonBlank, type Output, Tool } from '../../toolkit';
import { recorded } from './journal';
import { UndoService } from './undo.service';

const tool = defineTool({
  name: 'undo_change',
  title: 'Undo a change',
  description:
    'Reverse one change by its changeId. Refuses to overwrite later work; ask the user before force.',
  effect: 'change',
  input: { change_id: nonBlank, force: z.boolean().default(false) },
  output: { undone: z.string(), restored: z.string(), ...recorded },
});

@Tool(tool)
export class UndoChangeTool {
  constructor(private readonly undoing: UndoService) {}

  run({ change_id, force }: Input<typeof tool>): Promise<Output<typeof tool>> {
    return this.undoing.undo(change_id, force);
  }
}
