import { z } from 'zod';
import { InputError } from '../../errors';
import { defineTool, type Input, type Output, Reply, Tool } from '../../toolkit';
import { recorded } from '../history/journal';
import { OwnRatingsService } from './own-ratings.service';
import { type Action, type Replies, type Request, type RequestFor, requestSchema } from './protocol';
import { SourcesService } from './sources.service';
import { ViewMediaService } from './view-media.service';

// The schemas say next to nothing, because a host without MCP Apps sends them to the model with every message.
const tool = {
  ...defineTool({
    name: 'study_view',
    title: 'Study view',
    description: 'Only for the study view.',
    effect: 'study',
    meta: { ui: { visibility: ['app'] } },
    input: { request: z.looseObject({}) },
    output: {},
  }),
  output: z.looseObject({ changeId: recorded.changeId }),
};

@Tool(tool)
export class StudyViewTool {
  constructor(
    private readonly sources: SourcesService,
    private readonly ratings: OwnRatingsService,
    private readonly media: ViewMediaService,
  ) {}

  async run({ request }: Input<typeof tool>): Promise<Reply<Output<typeof tool>>> {
    const parsed = requestSchema.safeParse(request);
    if (!parsed.success) {
      throw new InputError(
        `That is not a request of the study view. To open the view, call study.\n${z.prettifyError(parsed.error)}`,
      );
    }
    // The view reads the structured form. Repeating it as text would double every picture.
    return new Reply({ ...(await this.serve(parsed.data)) }, { text: { done: parsed.data.action } });
  }

  private serve(request: Request): Promise<Replies[Action] | void> {
    switch (request.action) {
      case 'decks':
        return this.sources.decks();
      case 'next':
        return this.sources.get(request.source).next(request);
      case 'answer':
        return this.sources.get(request.source).answer(request);
      case 'rate':
        return this.rate(request);
      case 'suspend':
        return this.sources.get(request.source).suspend(request);
      case 'flag':
        return this.sources.get('anki').flag(request);
      case 'media':
        this.sources.require('anki');
        return this.media.piece(request);
      case 'undo':
        return this.ratings.undo(request.changeId);
    }
  }

  private async rate(request: RequestFor<'rate'>): Promise<Replies['rate']> {
    const reply = await this.sources.get(request.source).rate(request);
    if (reply.changeId) this.ratings.remember(reply.changeId);
    return reply;
  }
}
