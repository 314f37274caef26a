import { z } from 'zod';
import { InputError } from '../../errors';
import { defineTool, type Input, type Output, type Pace, Reply, Tool } from '../../toolkit';
import type { HomeRequest } from './home-protocol';
import { KeptSittings } from './kept-sittings';
import { ProgressService } from './progress.service';
import { PROPOSAL_TOOLSETS, Proposals } from './proposal/proposals.service';
import { type Action, type Replies, type Request, requestSchema } from './protocol';
import { STUDY_TOOLSETS } from './source';
import { SourcesService } from './sources.service';
import { StoreFiles } from './store-files.service';
import { StoreList } from './store-list.service';
import { ViewMediaService } from './view-media.service';
import { ViewWrites } from './view-writes.service';

// The schemas say next to nothing, because a host without MCP Apps sends them to the model with every message.
const tool = {
  ...defineTool({
    name: 'study_view',
    title: 'Study view',
    description: 'Only for the study view.',
    effect: 'study',
    // Each of its writes takes the lock of its own place.
    places: [],
    audience: 'user',
    toolsets: [...STUDY_TOOLSETS, ...PROPOSAL_TOOLSETS],
    meta: { ui: { visibility: ['app'] } },
    input: { request: z.looseObject({}) },
    output: {},
  }),
  output: z.looseObject({ changeId: z.string().optional() }),
};

@Tool(tool)
export class StudyViewTool {
  constructor(
    private readonly sources: SourcesService,
    private readonly sittings: KeptSittings,
    private readonly writes: ViewWrites,
    private readonly media: ViewMediaService,
    private readonly proposals: Proposals,
    private readonly list: StoreList,
    private readonly files: StoreFiles,
    private readonly progress: ProgressService,
  ) {}

  async run({ request }: Input<typeof tool>, pace: Pace): Promise<Reply<Output<typeof tool>>> {
    const parsed = requestSchema.safeParse(request);
    if (!parsed.success) {
      throw new InputError(
        `That is not a request of the study view. To open the view, call study.\n${z.prettifyError(parsed.error)}`,
      );
    }
    // The view reads the structured form. Repeating it as text would double every picture.
    return new Reply({ ...(await this.serve(parsed.data, pace)) }, { text: { done: parsed.data.action } });
  }

  private async serve(request: Request, pace: Pace): Promise<Replies[Action] | void> {
    switch (request.action) {
      case 'decks':
        return this.sources.decks();
      case 'next': {
        const kept = this.sittings.exchange(request, request.keep);
        return { ...(await this.sources.get(request.source).next(request)), kept };
      }
      case 'outlook':
        return { nextDue: await this.sources.get(request.source).nextDue(request) };
      case 'scripted':
        return this.sources.get('anki').scripted(request);
      case 'rated':
        return this.writes.rated(request);
      case 'answer':
        return this.sources.get(request.source).answer(request);
      case 'rate':
        return this.writes.rate(request, pace);
      case 'suspend':
        return this.writes.suspend(request, pace);
      case 'flag':
        return this.writes.flag(request, pace);
      case 'drafts':
        return this.proposals.drafts(request);
      case 'draft':
        return this.proposals.draft(request);
      case 'approve':
        return this.proposals.approve(request, pace);
      case 'media':
        if (request.proposal) return this.proposals.media(request);
        this.sources.require('anki');
        return this.media.piece(request);
      case 'undo':
        return this.writes.undo(request.changeId, pace);
      case 'history':
        this.sources.require(request.source);
        return this.progress.history(request);
      case 'forecast':
        this.sources.require(request.source);
        return this.progress.forecast(request);
      default:
        this.sources.require('store');
        return this.serveHome(request, pace);
    }
  }

  private serveHome(request: HomeRequest, pace: Pace): Promise<Replies[Action]> {
    switch (request.action) {
      case 'cards':
        return this.list.cards(request);
      case 'card':
        return this.list.card(request);
      case 'upload':
        return this.files.upload(request);
      case 'import':
        return this.files.import(request, pace);
      case 'export':
        return this.files.export(request);
      case 'download':
        return this.files.download(request);
    }
  }
}
