import { signal } from '@preact/signals';
import { messageOf } from '../../src/errors';
import type { Grade, Scope, Side, Sound } from '../../src/features/views/protocol';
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
  frontOf,
  type Screen,
  type Sitting,
  type SittingEntry,
  toKeep,
  type Turn,
} from './record';
import { contextFor, explanationRequest } from './report';
import { confirmRating, rate, reverse } from './steps';

type Work = () => Promise<void> | void;
type Menu = 'flags' | 'scripts';

const lastSitting = kept<{ sitting: Sitting; isFinished?: boolean } | null>('sitting', null);

/** A sitting, and everything that the user can do in one. */
export class Controller {
  private readonly shown = signal<Screen>({ name: 'waiting' });
  private readonly openMenu = signal<Menu>();
  private readonly consent = new Consent();
  private isBusy = false;

  get screen(): Screen {
    return this.shown.value;
  }

  get menu(): Menu | undefined {
    return this.openMenu.value;
  }

  study(scope: Scope): void {
    go('/study');
    this.isBusy = false;
    this.shown.value = { name: 'waiting' };
    this.attempt(() => this.advance({ scope, steps: [] }));
  }

  /** After a reload, or the Back button. */
  reopen(): void {
    const last = lastSitting.peek();
    if (this.isBusy) return;
    if (!last) return go('/', { replace: true });
    if (last.isFinished) this.show({ name: 'summary', sitting: last.sitting });
    else this.attempt(() => this.advance(last.sitting));
  }

  /** Its page has been left. */
  pause(): void {
    media.stop();
    this.shown.value = { name: 'waiting' };
  }

  showAnswer(): void {
    this.onCard(async (sitting, turn) => {
      if (turn.answer) return;
      const request = { source: sitting.scope.source, card: turn.question.id, typed: turn.typed };
      const [answer, scripted] = await Promise.all([
        ask('answer', request),
        turn.sources && ask('scripted', request),
      ]);
      turn.answer = answer;
      if (scripted) turn.sources?.push(scripted.html);
      this.show({ name: 'card', sitting, turn });
      this.introduce(turn);
      if (answer.remark) tell(answer.remark);
    });
  }

  rate(grade: Grade): void {
    if (this.screen.name !== 'card' || !this.screen.turn.answer) return;
    this.onCard(async (sitting, turn) => {
      const refusal = await rate(sitting, turn, grade);
      if (refusal) tell(refusal);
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
      const { question } = turn;
      await ask('suspend', { source: sitting.scope.source, card: question.id, suspended: true });
      await confirmRating(sitting, turn);
      sitting.steps.push({ kind: 'suspension', card: question.id, front: frontOf(question) });
      tell('Card suspended. Undo brings it back.');
      await this.moveOn(sitting);
    });
  }

  /** Shows the card again, after its text was edited. */
  reload(): void {
    this.onCard((sitting, turn) => this.moveOn(sitting, turn.question.id));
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
    this.onCard((sitting, turn) => host.say?.(explanationRequest(sitting, turn)));
  }

  undo(): void {
    const { screen } = this;
    if (!('sitting' in screen) || !canUndo(screen.sitting)) return;
    const { sitting } = screen;
    this.attempt(async () => {
      const step = sitting.steps.at(-1) as SittingEntry;
      const warning = await reverse(step, sitting.scope.source);
      sitting.steps.pop();
      tell(warning ?? `The ${step.kind} is undone.`);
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
      lastSitting.value = { sitting: toKeep(sitting), isFinished: true };
    });
  }

  /** Goes on from the summary, with the skipped cards back in the queue. */
  resume(sitting: Sitting): void {
    this.attempt(() =>
      this.advance({ ...sitting, steps: sitting.steps.filter(({ kind }) => kind !== 'skip') }),
    );
  }

  play(sounds: Sound[]): void {
    void media.play(sounds).then((problems) => {
      if (problems.length > 0) tell(problems.join(' '));
    });
  }

  playMarked({ sounds }: Side, marker: string): void {
    const sound = sounds.find((each) => each.marker === marker);
    if (sound) this.play([sound]);
    else tell('This sound can be played only in Anki.');
  }

  /** Follows a step that is done: if the next card fails to come, trying again must not repeat that step. */
  private async moveOn(sitting: Sitting, first?: number): Promise<void> {
    try {
      await this.advance(sitting, { first });
    } catch (error) {
      this.show({ name: 'summary', sitting });
      this.fail(error, () => this.moveOn(sitting, first));
    }
  }

  private async advance(sitting: Sitting, how: { first?: number } = {}): Promise<void> {
    const soFar = { skip: cardsOf(sitting, 'skip'), attempts: attemptsOf(sitting) };
    const request = { ...sitting.scope, ...soFar, first: how.first };
    const { question, remaining } = await ask('next', request);

    sitting.remaining = remaining;
    media.forgetCard();
    media.use(sitting.scope.source);
    if (!question) {
      const { nextDue } = await ask('outlook', sitting.scope).catch(() => ({ nextDue: undefined }));
      return this.show({ name: 'summary', sitting, nextDue });
    }
    const turn: Turn = { question, typed: '', shownAt: Date.now() };
    await this.loadScripts(sitting, turn);
    this.show({ name: 'card', sitting, turn });
    this.introduce(turn);
  }

  private async loadScripts({ scope: { source } }: Sitting, turn: Turn): Promise<void> {
    if (!this.consent.allows(turn.question.scripts)) return void (turn.sources = undefined);
    const card = turn.question.id;
    const requests = turn.answer
      ? [
          { source, card },
          { source, card, typed: turn.typed },
        ]
      : [{ source, card }];
    const sides = await Promise.all(requests.map((request) => ask('scripted', request)));
    turn.sources = sides.map(({ html }) => html);
    turn.hasRunScripts = true;
  }

  /** Draws and keeps a sitting that has been changed in place. */
  private refresh(sitting: Sitting, screen = this.screen): void {
    this.shown.value = { ...screen };
    lastSitting.value = { sitting: toKeep(sitting) };
  }

  private show(screen: Exclude<Screen, { name: 'waiting' }>): void {
    this.refresh(screen.sitting, screen);
    media.stop();
    const context = contextFor(screen);
    // Studying goes on in a host that takes no context.
    if (context) host.inform?.(context).catch(() => undefined);
  }

  private introduce({ question, answer, sources }: Turn): void {
    const { sounds, repeatedSounds, notice } = (answer ?? question).side;
    if (notice && !sources) tellOnce(notice);
    // A chat that is merely reopened must stay silent.
    if (document.hasFocus()) this.play(sounds.slice(repeatedSounds));
  }

  private onCard(work: (sitting: Sitting, turn: Turn) => ReturnType<Work>): void {
    const { screen } = this;
    if (screen.name === 'card') this.attempt(() => work(screen.sitting, screen.turn));
  }

  /** One thing at a time: whatever is pressed meanwhile is dropped. */
  private attempt(work: Work): void {
    if (this.isBusy) return;
    [this.isBusy, this.openMenu.value] = [true, undefined];
    clearMessages();
    void whileWaiting(() =>
      Promise.resolve()
        .then(work)
        .catch((error) => this.fail(error, work))
        .finally(() => (this.isBusy = false)),
    );
  }

  private fail(error: unknown, work: Work): void {
    failure.value = { message: messageOf(error), retry: () => this.attempt(work) };
  }
}

export const sittings = new Controller();
