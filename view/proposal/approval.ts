import { messageOf } from '../../src/errors';
import type {
  Choice,
  Outcome,
  ProposalReplies,
  ShownDraft,
} from '../../src/features/views/proposal/protocol';
import { ChatApp, RESULT_PATIENCE_MS } from '../hosts/chat-app';
import { type Appearance, type Ask, textOf } from '../hosts/host';
import { media as Media } from '../app/media';
import { pictureOf } from '../editor/pictures';

export type Drafts = Exclude<ProposalReplies['drafts'], { outcome: Outcome }>;

/** The state of the approval view, and all that the user can do to it. Only `approve` writes. */
export class Approval {
  readonly host = new ChatApp();
  appearance: Appearance = { dark: false };
  drafts?: Drafts;
  shown?: ShownDraft & { index: number; cardIndex: number };
  outcome?: Outcome;
  isEditing = false;
  busy = false;
  notice?: string;
  failure?: { message: string; retry?: () => void };

  private proposal: Record<string, unknown> = {};
  private readonly send = (undefined as any)(this.host, (notice) => (this.notice = notice));
  private readonly ask: Ask = (action, request) => this.send(action, { ...request, proposal: this.proposal });
  readonly media = new Media(this.ask);
  /** Steps run in turn, so that a click made during a slow one is neither lost nor mixed with it. */
  private steps = Promise.resolve();
  private waiting = 0;
  private mayFetch = false;

  constructor(private readonly draw: () => void) {}

  start(): void {
    let patience: ReturnType<typeof setTimeout> | undefined;
    this.host.app.addEventListener('toolinput', (call) => {
      this.proposal = call.arguments ?? {};
      // A host may lose the result, of which the view needs nothing.
      patience = setTimeout(() => this.open(), RESULT_PATIENCE_MS);
    });
    this.host.app.addEventListener('toolresult', (result) => {
      clearTimeout(patience);
      if (!result.isError || this.drafts) return this.open();
      this.failure = { message: textOf(result) };
      this.draw();
    });
    this.step(() =>
      this.host.connect((appearance) => {
        this.appearance = appearance;
        this.draw();
      }),
    );
  }

  goTo(index: number, cardIndex = 0): void {
    this.step(() => this.show(index, cardIndex));
  }

  /** Keeps or drops a draft, and moves on. */
  decide(index: number, kept: boolean): void {
    this.step(() => {
      this.choiceOf(index).kept = kept;
      if (index + 1 < this.choices().length) return this.show(index + 1);
      this.notice = 'That was the last draft. Nothing is added until you press Add.';
      return this.show(index);
    });
  }

  /** Lets the server fetch what the drafts have on the web, and shows this one again. */
  fetchMedia(index: number): void {
    this.step(() => {
      this.mayFetch = true;
      this.media.forgetCard();
      return this.show(index, this.shown?.cardIndex);
    });
  }

  setEditing(isEditing: boolean): void {
    this.isEditing = isEditing;
    this.draw();
  }

  save(index: number, fields: Record<string, string>): void {
    this.edit(index, (choice) => {
      Object.assign(choice.fields, fields);
      this.isEditing = false;
    });
  }

  addPicture(file: File, field = this.shown?.pictureFields.back): void {
    if (!this.shown || this.outcome || field === undefined) return;
    const { index } = this.shown;
    let picture: Awaited<ReturnType<typeof pictureOf>> | undefined;
    this.edit(index, async (choice) => {
      // Not again when the step is retried.
      if (!picture) choice.pictures.push({ ...(picture = await pictureOf(file)), field });
    });
  }

  removePicture(index: number, filename: string): void {
    this.edit(index, (choice) => {
      choice.pictures = choice.pictures.filter((picture) => picture.filename !== filename);
    });
  }

  approve(): void {
    this.step(async () => {
      if (this.outcome) return;
      this.outcome = await this.ask('approve', { proposal: this.proposal, choices: this.choices() });
      this.media.stop();
      this.draw();
      const { report } = this.outcome;
      await this.host
        .inform(report)
        .catch(() => this.host.say?.(report))
        .catch(() => (this.notice = 'The chat could not be told of this. Tell the assistant yourself.'));
    });
  }

  private open(): void {
    this.step(async () => {
      if (this.shown || this.outcome) return;
      const reply = await this.ask('drafts', { proposal: this.proposal });
      if ('outcome' in reply) return void (this.outcome = reply.outcome);
      this.drafts = reply;
      await this.show(0);
    });
  }

  /** Whoever edits a draft wants it, once it is fit to add. */
  private edit(index: number, change: (choice: Choice) => void | Promise<void>): void {
    this.step(async () => {
      await change(this.choiceOf(index));
      await this.show(index, this.shown?.cardIndex);
      this.choiceOf(index).kept = !this.shown?.isUnfit;
    });
  }

  private async show(index: number, cardIndex = 0): Promise<void> {
    const request = {
      proposal: this.proposal,
      choices: this.choices(index),
      index,
      card: cardIndex,
      mayFetch: this.mayFetch,
    };
    const draft = await this.ask('draft', request);
    if (index !== this.shown?.index) this.media.forgetCard();
    this.shown = { ...draft, index, cardIndex: Math.min(cardIndex, draft.cardCount - 1) };
    this.drafts?.verdicts.splice(index, 1, draft);
  }

  /** With the data of only one draft's pictures, which keeps a request small. */
  private choices(withDataOf?: number): Choice[] {
    return (this.drafts?.choices ?? []).map((choice, index) =>
      index === withDataOf
        ? choice
        : { ...choice, pictures: choice.pictures.map(({ filename, field }) => ({ filename, field })) },
    );
  }

  private choiceOf(index: number): Choice {
    return this.drafts?.choices[index] as Choice;
  }

  private step(work: () => Promise<void>): void {
    this.waiting++;
    this.busy = true;
    this.failure = this.notice = undefined;
    this.draw();
    this.steps = this.steps
      .then(work)
      .catch((error: unknown) => {
        this.failure = { message: messageOf(error), retry: () => this.step(work) };
      })
      .then(() => {
        this.busy = --this.waiting > 0;
        this.draw();
      });
  }
}
