import { messageOf } from '../src/errors';
import type { Grade, Scope, Side, Sound } from '../src/features/views/protocol';
import { type Appearance, ask, type Host, TokenNeeded } from './hosts/host';
import { Media } from './media';
import { canUndo, cardsOf, type Screen, type Sitting, type Step, type Turn } from './record';
import { contextFor, explanationRequest } from './report';

/** As in Anki, a card left open for longer counts as this long. */
const MAX_SECONDS = 60;

type Work = () => Promise<void> | void;

/** The view's state, and everything the user can do to it. */
export class Controller {
  screen: Screen = { name: 'waiting' };
  appearance: Appearance = { dark: false };
  busy = false;
  choosingFlag = false;
  notice?: string;
  failure?: { message: string; retry?: () => void };
  readonly media: Media;
  private warnedOfScripts = false;

  constructor(
    readonly host: Host,
    private readonly render: () => void,
  ) {
    this.media = new Media(host);
  }

  start(): void {
    const open = (scope?: Scope, problem?: string): void => {
      // A host may send its result again, which must not end a sitting.
      if (this.screen.name !== 'waiting') return;
      if (scope) this.study(scope);
      else this.chooseDeck(problem);
    };
    const appearance = (changed: Appearance): void => this.update({ appearance: changed });
    this.host.start({ open, appearance }).catch((error) => this.fail(error));
  }

  chooseDeck(notice?: string): void {
    this.attempt(async () => {
      this.show({ name: 'decks', ...(await ask(this.host, 'decks', {})) });
      this.notice = notice;
    });
  }

  signIn(token: string): void {
    this.host.setToken?.(token);
    this.chooseDeck();
  }

  study(scope: Scope): void {
    this.attempt(() => this.advance({ scope, steps: [] }));
  }

  showAnswer(): void {
    this.onCard(async (sitting, turn) => {
      if (turn.answer) return;
      const request = { source: sitting.scope.source, card: turn.question.id, typed: turn.typed };
      turn.answer = await ask(this.host, 'answer', request);
      this.show({ name: 'card', sitting, turn });
      this.introduce(turn.answer.side);
    });
  }

  rate(grade: Grade): void {
    if (this.screen.name !== 'card' || !this.screen.turn.answer) return;
    this.onCard(async (sitting, turn) => {
      const { id: card, reps, side } = turn.question;
      const earlier = turn.unconfirmed;
      turn.unconfirmed = grade;
      const { recorded, changeId } = await ask(this.host, 'rate', {
        source: sitting.scope.source,
        card,
        reps,
        grade,
      });

      const given = recorded ? grade : earlier;
      const seconds = Math.min(MAX_SECONDS, (Date.now() - turn.shownAt) / 1000);
      if (given)
        sitting.steps.push({ kind: 'rating', card, front: side.text, grade: given, seconds, changeId });
      if (!recorded) this.notice = 'That card had been rated already, so it was not rated again.';
      await this.moveOn(sitting);
    });
  }

  skip(): void {
    this.onCard((sitting, { question }) => {
      sitting.steps.push({ kind: 'skip', card: question.id, front: question.side.text });
      return this.moveOn(sitting);
    });
  }

  suspend(): void {
    this.onCard(async (sitting, { question }) => {
      await ask(this.host, 'suspend', { source: sitting.scope.source, card: question.id, suspended: true });
      sitting.steps.push({ kind: 'suspension', card: question.id, front: question.side.text });
      this.notice = 'Card suspended. Undo brings it back.';
      await this.moveOn(sitting);
    });
  }

  toggleFlags(): void {
    if (this.screen.name !== 'card' || this.screen.turn.question.flag === undefined) return;
    this.update({ choosingFlag: !this.choosingFlag });
  }

  flag(flag: number): void {
    this.onCard(async (_, { question }) => {
      await ask(this.host, 'flag', { card: question.id, flag });
      question.flag = flag;
    });
  }

  explain(): void {
    this.onCard((sitting, turn) => this.host.say?.(explanationRequest(sitting, turn)));
  }

  undo(): void {
    if (!('sitting' in this.screen) || !canUndo(this.screen.sitting)) return;
    const { sitting } = this.screen;
    this.attempt(async () => {
      const step = sitting.steps.at(-1) as Step;
      const warning = await this.reverse(step, sitting.scope);
      sitting.steps.pop();
      this.notice = warning ?? `The ${step.kind} is undone.`;
      await this.moveOn(sitting, step.card);
    });
  }

  finish(): void {
    this.onCard((sitting) => this.show({ name: 'summary', sitting }));
  }

  /** Goes on from the summary, with the skipped cards back in the queue. */
  resume(sitting: Sitting): void {
    this.attempt(() =>
      this.advance({ ...sitting, steps: sitting.steps.filter(({ kind }) => kind !== 'skip') }),
    );
  }

  play(sounds: Sound[]): void {
    void this.media.play(sounds).then((problems) => {
      if (problems.length > 0) this.update({ notice: problems.join(' ') });
    });
  }

  /** Returns what could not be put back, if anything. */
  private async reverse(step: Step, { source }: Scope): Promise<string | undefined> {
    if (step.kind === 'suspension')
      await ask(this.host, 'suspend', { source, card: step.card, suspended: false });
    if (step.kind !== 'rating' || !step.changeId) return undefined;
    return (await ask(this.host, 'undo', { changeId: step.changeId })).warning;
  }

  /** Follows a step that is done: if the next card fails to come, trying again must not repeat that step. */
  private async moveOn(sitting: Sitting, first?: number): Promise<void> {
    try {
      await this.advance(sitting, first);
    } catch (error) {
      this.show({ name: 'summary', sitting });
      this.fail(error, () => this.moveOn(sitting, first));
    }
  }

  private async advance(sitting: Sitting, first?: number): Promise<void> {
    const request = { ...sitting.scope, skip: cardsOf(sitting, 'skip'), first };
    const { question, remaining } = await ask(this.host, 'next', request);
    sitting.remaining = remaining;
    this.media.forgetCard();
    if (!question) return this.show({ name: 'summary', sitting });
    this.show({ name: 'card', sitting, turn: { question, typed: '', shownAt: Date.now() } });
    this.introduce(question.side);
  }

  private show(screen: Screen): void {
    this.screen = screen;
    this.media.stop();
    const context = contextFor(screen);
    // Studying goes on in a host that takes no context.
    if (context) this.host.inform?.(context).catch(() => undefined);
  }

  private introduce({ sounds, repeatedSounds, scripted }: Side): void {
    if (scripted && !this.warnedOfScripts) {
      this.warnedOfScripts = true;
      this.notice ??= 'Scripts on cards run only in Anki, so this card may look different there.';
    }
    // A chat that is merely reopened must stay silent.
    if (document.hasFocus()) this.play(sounds.slice(repeatedSounds));
  }

  private onCard(work: (sitting: Sitting, turn: Turn) => ReturnType<Work>): void {
    const { screen } = this;
    if (screen.name === 'card') this.attempt(() => work(screen.sitting, screen.turn));
  }

  /** One thing at a time: whatever is pressed meanwhile is dropped. */
  private attempt(work: Work): void {
    if (this.busy) return;
    this.update({ busy: true, choosingFlag: false, notice: undefined, failure: undefined });
    Promise.resolve()
      .then(work)
      .catch((error) => this.fail(error, work))
      .finally(() => this.update({ busy: false }));
  }

  private fail(error: unknown, work?: Work): void {
    if (error instanceof TokenNeeded)
      return this.update({ screen: { name: 'token' }, notice: error.message });
    this.update({ failure: { message: messageOf(error), retry: work && (() => this.attempt(work)) } });
  }

  private update(changes: Partial<Controller>): void {
    Object.assign(this, changes);
    this.render();
  }
}
