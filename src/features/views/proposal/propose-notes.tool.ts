import { countBy } from 'es-toolkit';
import { z } from 'zod';
import { PAGE_RESULT_CHARACTERS } from '../../../config/limits';
import { defineTool, type Input, type Output, sentences, Tool } from '../../../toolkit';
import { addNotesOutput } from '../../notes';
import { Forecaster } from '../../planning';
import { PROPOSAL_TOOLSETS, Proposals } from './proposals.service';
import type { Judged } from './rehearsal';
import { publishedInput } from './schema';

const result = addNotesOutput.results.element.extend({ faults: z.array(z.string()).optional() });

const tool = defineTool({
  name: 'propose_notes',
  title: 'Propose notes for approval',
  description:
    'As addNotes, but opens a view where the user edits and approves the drafts. A note is {fields}, or {image, masks, header} as in add_occlusion.',
  effect: 'read',
  openWorld: true,
  toolsets: PROPOSAL_TOOLSETS,
  page: 'proposal',
  input: publishedInput,
  output: { ...addNotesOutput, results: z.array(result), dryRun: z.boolean() },
});

/** A result is sent twice, as text and as data. */
const MAX_RESULT_CHARACTERS = PAGE_RESULT_CHARACTERS / 3;
const ADVICE =
  'If the approval view is showing, the user adds the notes there, and it makes a missing deck: wait, and do not add them too. ' +
  'Otherwise show the user these drafts, then add what they approve with addNotes or add_occlusion.';

@Tool(tool)
export class ProposeNotesTool {
  constructor(
    private readonly proposals: Proposals,
    private readonly forecaster: Forecaster,
  ) {}

  async run(input: Input<typeof tool>): Promise<Output<typeof tool>> {
    const { deck, outcomes, problems, message } = await this.proposals.propose(input);
    const { created = 0, skipped = 0, failed = 0 } = countBy(outcomes, ({ status }) => status);
    const results = withinLimit(outcomes);
    const isCut = results.some(({ cards }, index) => cards !== outcomes[index]?.cards);
    const newCards = outcomes.flatMap(({ status, cards = [] }) => (status === 'created' ? cards : []));
    return {
      success: problems.length === 0 && (created > 0 || skipped === outcomes.length),
      ...{ deckName: deck, modelName: input.modelName, totalRequested: outcomes.length },
      ...{ created, skipped, failed, results, problems, dryRun: true },
      daily_cost: await this.forecaster.costOf({ cards: newCards.length, deckName: deck }),
      message: sentences(message, isCut && 'The cards of the later notes are left out here.', ADVICE),
    };
  }
}

function withinLimit(outcomes: Judged[]): Judged[] {
  const bare = outcomes.map((outcome) => ({ ...outcome, cards: undefined }));
  let room = MAX_RESULT_CHARACTERS - JSON.stringify(bare).length;
  return outcomes.map((outcome) => {
    room -= JSON.stringify(outcome.cards ?? []).length;
    return room < 0 ? { ...outcome, cards: undefined } : outcome;
  });
}
