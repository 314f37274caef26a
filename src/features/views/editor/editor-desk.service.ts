import { Injectable } from '@nestjs/common';
import { ListedTools, type Pace } from '../../../toolkit';
import type { Source } from '../protocol';
import { SourcesService } from '../sources.service';
import { NoteReader } from './note-reader.service';
import { NoteSaver } from './note-saver.service';
import type { EditorReplies, EditorRequest } from './protocol';
import { type Job, TOOLS_FOR } from './rules';

/** Takes each request of the editor to its collection, if the server allows it. */
@Injectable()
export class EditorDesk {
  constructor(
    private readonly sources: SourcesService,
    private readonly tools: ListedTools,
  ) {}

  async serve(request: EditorRequest, pace: Pace): Promise<EditorReplies[keyof EditorReplies]> {
    const { source } = request;
    const reader = (): Promise<NoteReader> => this.sources.get(NoteReader, source);
    switch (request.action) {
      case 'noteTypes':
        return (await reader()).noteTypes();
      case 'noteType':
        return (await reader()).noteType(request);
      case 'note':
        return (await reader()).note(request);
      case 'preview':
        return (await reader()).preview(request);
      case 'addNote':
        this.require(source, 'add');
        if (request.isNewDeck) this.require(source, 'makeDeck');
        return (await this.sources.get(NoteSaver, source)).add(request, pace);
      case 'saveNote':
        this.require(source, 'edit');
        if (request.addedTags.length + request.removedTags.length > 0) this.require(source, 'tag');
        return (await this.sources.get(NoteSaver, source)).save(request, pace);
    }
  }

  private require(source: Source, job: Job): void {
    const allowed = this.tools.allowedOn(source);
    this.sources.require(source, TOOLS_FOR[job].find((tool) => allowed.includes(tool)) ?? TOOLS_FOR[job][0]);
  }
}
