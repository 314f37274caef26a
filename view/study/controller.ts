import { signal } from '@preact/signals';
import { messageOf } from '../../src/errors';
import type { Grade, Scope } from '../../src/features/views/protocol';
import { go } from '../app/address';
import { ask, host } from '../app/client';
import { kept } from '../app/kept';
import { media } from '../app/media';
import { clearMessages, failure, tell, tellOnce } from '../app/messages';
import { whileWaiting } from '../app/work';
import { Consent } from './consent';
import {
  attemptsOf,
  canUndo,
  cardsOf,
  scopeSoFar,
  type Screen,
  type Sitting,
  type SittingEntry,
  toKeep,
  type Turn,
  turnFor,
} from './record';
import { contextFor, explanationRequest } from './report';
import { autoplay } from './sounds';
import { confirmRating, rate, reverse, suspend } from './steps';

type Work = () => Promise<void> | void;
type Menu = 'flags' | 'scripts';

const lastSitting = kept<{ sitting: Sitting; isFinished: boolean } | null>('sitting', null);

/** A sitting, and everything that the user can do in one. */
export class Controller {
  private readonly shown = signal<Screen>({ name: 'waiting' });
  private readonly openMenu = signal<Menu>();
  private readonly consent = new Consent();
  private current?: Sitting;
  /** The sitting that waits for the server. A late reply for an earlier one changes nothing. */
  private busyWith?: Sitting;
  private isOpen = false;

  get screen(): Screen {
    return this.shown.value;
  }

  get menu(): Menu | undefined {
    return this.openMenu.value;
  }

  study(scope: Scope): void {
    this.begin({ scope, steps: [] });
    go('/study');
  }

  /** Its page has appeared, which may be after a reload or the Back button. */
  open(): void {
    const last = lastSitting.peek();
    this.isOpen = true;
    if (this.current && this.busyWith === this.current) return;
    if (!last) return go('/', { replace: true });
    if (last.isFinished) this.show({ name: 'summary', sitting: (this.current = last.sitting) });
    else this.begin(last.sitting);
  }

  leave(): void {
    this.isOpen = false;
    media.stop();
  }

  showAnswer(): void {
    this.onCard(async (sitting, turn) => {
      if (turn.answer) return;
      const remark = await this.turnOver(sitting, turn);
      this.show({ name: 'card', sitting, turn });
      this.introduce(sitting, turn);
      if (remark) tell(remark);
    });
  }

  rate(grade: Grade): void {
    if (this.screen.name !== 'card' || !this.screen.turn.answer) return;
    this.onCard(async (sitting, turn) => {
      tell((await rate(sitting, turn, grade)) ?? '');
      await this.moveOn(sitting);
    });
  }

  skip(): void {
    this.onCard(async (sitting, turn) => {
      await confirmRating(sitting, turn);
      sitting.steps.push({ kind: 'skip', card: turn.question.id });
      await this.moveOn(sitting);
    });
  }

  suspend(): void {
    this.onCard(async (sitting, turn) => {
      tell(await suspend(sitting, turn));
      await this.moveOn(sitting);
    });
  }

  /** Shows the card again, after its text was edited. */
  reload(): void {
    this.onCard(async (sitting, turn) => {
      await confirmRating(sitting, turn);
      await this.advance(sitting, turn.question.id, turn);
    });
  }

  toggleMenu(menu: Menu): void {
    if (this.screen.name !== 'card') return;
    if (menu === 'flags' && this.screen.turn.question.flag === undefined) return;
    this.openMenu.value = this.menu === menu ? undefined : menu;
  }

  flag(flag: number): void {
    this.onCard(async (sitting, { question }) => {
      if (flag === question.flag) return;
      await ask('flag', { source: sitting.scope.source, card: question.id, flag });
      sitting.steps.push({ kind: 'flag', card: question.id, before: question.flag ?? 0 });
      question.flag = flag;
      this.refresh(sitting);
    });
  }

  allowScripts(isAllowed: boolean): void {
    this.onCard(async (sitting, turn) => {
      if (turn.question.scripts) this.consent.set(turn.question.scripts, isAllowed);
      await this.loadScripts(sitting, turn);
      this.refresh(sitting);
    });
  }

  explain(): void {
    // A chat that refuses loses the button.
    this.onCard((sitting, turn) =>
      host.say?.(explanationRequest(sitting, turn)).finally(() => this.refresh(sitting)),
    );
  }

  undo(): void {
    const { screen } = this;
    if (!('sitting' in screen) || !canUndo(screen.sitting)) return;
    const { sitting } = screen;
    this.attempt(sitting, async () => {
      const step = sitting.steps.at(-1) as SittingEntry;
      tell(await reverse(step, sitting.scope.source));
      sitting.steps.pop();
      if (step.kind === 'flag' && screen.name === 'card' && screen.turn.question.id === step.card) {
        screen.turn.question.flag = step.before;
        this.refresh(sitting);
      } else {
        await this.moveOn(sitting, step.card);
      }
    });
  }

  finish(): void {
    this.onCard(async (sitting, turn) => {
      await confirmRating(sitting, turn);
      this.show({ name: 'summary', sitting });
    });
  }

  /** Goes on from the summary, with the skipped cards back in the queue. */
  resume(sitting: Sitting): void {
    this.attempt(sitting, () => {
      sitting.steps = sitting.steps.filter(({ kind }) => kind !== 'skip');
      return this.advance(sitting);
    });
  }

  private begin(sitting: Sitting): void {
    this.current = sitting;
    this.refresh(sitting, { name: 'waiting' });
    this.attempt(sitting, () => this.advance(sitting));
  }

  /** Follows a step that is done: if the next card fails to come, trying again must not repeat that step. */
  private async moveOn(sitting: Sitting, first?: number): Promise<void> {
    this.keep(sitting);
    try {
      await this.advance(sitting, first);
    } catch (error) {
      this.show({ name: 'summary', sitting });
      this.fail(sitting, error, () => this.moveOn(sitting, first));
    }
  }

  /** `edited` is the turn of a card that is shown anew, on the side that it was on. */
  private async advance(sitting: Sitting, first?: number, edited?: Turn): Promise<void> {
    // A search for suspended cards would offer one again after its suspension.
    const skip = [...cardsOf(sitting, 'skip'), ...cardsOf(sitting, 'suspension')];
    const request = { ...scopeSoFar(sitting), skip, attempts: attemptsOf(sitting), first };
    const { question, remaining, noMatch } = await ask('next', request);
    if (sitting !== this.current) return;

    Object.assign(sitting, { remaining, noMatch });
    media.forgetCard();
    media.use(sitting.scope.source);
    if (!question) return this.show({ name: 'summary', sitting });
    const turn = turnFor(question);
    await this.loadScripts(sitting, turn);
    if (edited?.answer && edited.question.id === question.id)
      await this.turnOver(sitting, Object.assign(turn, { typed: edited.typed }));
    this.show({ name: 'card', sitting, turn });
    this.introduce(sitting, turn);
  }

  /** Returns the remark on what was typed, if there is one. */
  private async turnOver({ scope: { source } }: Sitting, turn: Turn): Promise<string | undefined> {
    const request = { source, card: turn.question.id, typed: turn.typed };
    const [answer, scripted] = await Promise.all([
      ask('answer', request),
      turn.sources && ask('scripted', request),
    ]);
    turn.answer = answer;
    if (scripted) turn.sources?.push(scripted.html);
    return answer.remark;
  }

  private async loadScripts({ scope: { source } }: Sitting, turn: Turn): Promise<void> {
    if (!this.consent.allows(turn.question.scripts)) return void (turn.sources = undefined);
    const question = { source, card: turn.question.id };
    const requests = turn.answer ? [question, { ...question, typed: turn.typed }] : [question];
    const sides = await Promise.all(requests.map((request) => ask('scripted', request)));
    turn.sources = sides.map(({ html }) => html);
    turn.hasRunScripts = true;
  }

  private keep(sitting: Sitting, isFinished = false): void {
    if (sitting === this.current) lastSitting.value = { sitting: toKeep(sitting), isFinished };
  }

  /** Draws and keeps a sitting that has been changed in place. */
  private refresh(sitting: Sitting, screen = this.screen): void {
    if (sitting === this.current) this.shown.value = { ...screen };
    this.keep(sitting, screen.name === 'summary');
  }

  private show(screen: Exclude<Screen, { name: 'waiting' }>): void {
    if (screen.sitting !== this.current) return;
    this.refresh(screen.sitting, screen);
    media.stop();
    // Studying goes on in a host that takes no context.
    host.inform?.(contextFor(screen)).catch(() => undefined);
  }

  private introduce(sitting: Sitting, turn: Turn): void {
    if (!this.isInView(sitting)) return;
    const { notice } = (turn.answer ?? turn.question).side;
    // Where its scripts can be turned on, the offer of them says as much.
    if (notice && !turn.question.scripts) tellOnce(notice);
    autoplay(turn);
  }

  private isInView(sitting: Sitting): boolean {
    return this.isOpen && sitting === this.current;
  }

  private onCard(work: (sitting: Sitting, turn: Turn) => ReturnType<Work>): void {
    const { screen } = this;
    if (screen.name === 'card') this.attempt(screen.sitting, () => work(screen.sitting, screen.turn));
  }

  /** One thing at a time: whatever is pressed meanwhile is dropped. */
  private attempt(sitting: Sitting, work: Work): void {
    if (this.busyWith === sitting) return;
    [this.busyWith, this.openMenu.value] = [sitting, undefined];
    clearMessages();
    void whileWaiting(() =>
      Promise.resolve()
        .then(work)
        .catch((error) => this.fail(sitting, error, work))
        .finally(() => this.busyWith === sitting && (this.busyWith = undefined)),
    );
  }

  private fail(sitting: Sitting, error: unknown, work: Work): void {
    if (this.isInView(sitting))
      failure.value = { message: messageOf(error), retry: () => this.attempt(sitting, work) };
  }
}

export const sittings = new Controller();
