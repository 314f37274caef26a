import { messageOf } from '../src/errors';
import type { Grade, Scope, Side, Sound } from '../src/features/views/protocol';
import { Consent } from './consent';
import { type Appearance, type Ask, askerOf, type Host, TokenNeeded } from './hosts/host';
import { Media } from './media';
import { attemptsOf, canUndo, cardsOf, frontOf, packed } from './record';
import type { Screen, Sitting, SittingEntry, Turn } from './record';
import { contextFor, explanationRequest } from './report';
import { confirmRating, rate, reverse } from './steps';

/** A notice stays for long enough to read it. */
const NOTICE_MS = 3000;
const NOTICE_MS_PER_CHARACTER = 50;

type Work = () => Promise<void> | void;
type Menu = 'flags' | 'scripts';

/** The view's state, and everything the user can do to it. */
export class Controller {
  screen: Screen = { name: 'waiting' };
  appearance: Appearance = { dark: false };
  busy = false;
  menu?: Menu;
  notice?: string;
  /** The page that the assistant asked for, until a sitting begins. */
  openingPage?: string;
  failure?: { message: string; retry?: () => void };
  readonly media: Media;
  private readonly ask: Ask;
  private readonly consent = new Consent();
  private readonly toldOnce = new Set<string>();
  private noticeTimer?: ReturnType<typeof setTimeout>;

  constructor(
    readonly host: Host,
    private readonly render: () => void,
  ) {
    this.ask = askerOf(host, (notice) => this.tellOnce(notice));
    this.media = new Media(this.ask);
  }

  start(): void {
    const open = (scope?: Scope, problem?: string): void => {
      // A host may send its result again, which must not end a sitting.
      if (this.screen.name !== 'waiting') return;
      if (scope) this.attempt(() => this.advance({ scope, steps: [] }, { mayResume: true }));
      else this.chooseDeck(problem);
    };
    const openPage = (name: string): void => {
      if (this.screen.name !== 'waiting') return;
      this.openingPage = name;
      this.chooseDeck();
    };
    const resume = (sitting?: Sitting): void => {
      this.busy = false;
      if (sitting) this.attempt(() => this.advance(sitting));
      else this.chooseDeck();
    };
    const appearance = (changed: Appearance): void => this.update({ appearance: changed });
    this.host.start({ open, openPage, resume, appearance }).catch((error) => this.fail(error));
  }

  chooseDeck(notice?: string): void {
    this.attempt(async () => {
      this.show({ name: 'decks', ...(await this.ask('decks', {})) });
      if (notice) this.tell(notice);
    });
  }

  signIn(token: string): void {
    this.host.setToken?.(token);
    this.chooseDeck();
  }

  study(scope: Scope): void {
    this.openingPage = undefined;
    this.attempt(() => this.advance({ scope, steps: [] }));
  }

  showAnswer(): void {
    this.onCard(async (sitting, turn) => {
      if (turn.answer) return;
      const request = { source: sitting.scope.source, card: turn.question.id, typed: turn.typed };
      const [answer, scripted] = await Promise.all([
        this.ask('answer', request),
        turn.sources && this.ask('scripted', request),
      ]);
      turn.answer = answer;
      if (scripted) turn.sources?.push(scripted.html);
      this.show({ name: 'card', sitting, turn });
      this.introduce(turn);
      if (answer.remark) this.tell(answer.remark);
    });
  }

  rate(grade: Grade): void {
    if (this.screen.name !== 'card' || !this.screen.turn.answer) return;
    this.onCard(async (sitting, turn) => {
      const refusal = await rate(this.ask, sitting, turn, grade);
      if (refusal) this.tell(refusal);
      await this.moveOn(sitting);
    });
  }

  skip(): void {
    this.onCard(async (sitting, turn) => {
      await confirmRating(this.ask, sitting, turn);
      sitting.steps.push({ kind: 'skip', card: turn.question.id });
      await this.moveOn(sitting);
    });
  }

  suspend(): void {
    this.onCard(async (sitting, turn) => {
      const { question } = turn;
      await this.ask('suspend', { source: sitting.scope.source, card: question.id, suspended: true });
      await confirmRating(this.ask, sitting, turn);
      sitting.steps.push({ kind: 'suspension', card: question.id, front: frontOf(question) });
      this.tell('Card suspended. Undo brings it back.');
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
    this.update({ menu: this.menu === menu ? undefined : menu });
  }

  flag(flag: number): void {
    this.onCard(async (sitting, { question }) => {
      if (flag === question.flag) return;
      await this.ask('flag', { source: sitting.scope.source, card: question.id, flag });
      sitting.steps.push({ kind: 'flag', card: question.id, before: question.flag ?? 0 });
      question.flag = flag;
      this.host.keep?.(sitting);
    });
  }

  allowScripts(isAllowed: boolean): void {
    this.onCard(async (sitting, turn) => {
      if (turn.question.scripts) this.consent.set(turn.question.scripts, isAllowed);
      await this.loadScripts(sitting, turn);
    });
  }

  explain(): void {
    this.onCard((sitting, turn) => this.host.say?.(explanationRequest(sitting, turn)));
  }

  undo(): void {
    const { screen } = this;
    if (!('sitting' in screen) || !canUndo(screen.sitting)) return;
    const { sitting } = screen;
    this.attempt(async () => {
      const step = sitting.steps.at(-1) as SittingEntry;
      const warning = await reverse(this.ask, step, sitting.scope.source);
      sitting.steps.pop();
      this.tell(warning ?? `The ${step.kind} is undone.`);
      if (step.kind === 'flag' && screen.name === 'card' && screen.turn.question.id === step.card) {
        screen.turn.question.flag = step.before;
        this.host.keep?.(sitting);
      } else {
        await this.moveOn(sitting, step.card);
      }
    });
  }

  finish(): void {
    this.onCard(async (sitting, turn) => {
      await confirmRating(this.ask, sitting, turn);
      this.show({ name: 'summary', sitting });
    });
  }

  /** Goes on from the summary, with the skipped cards back in the queue. */
  resume(sitting: Sitting): void {
    this.attempt(() =>
      this.advance({ ...sitting, steps: sitting.steps.filter(({ kind }) => kind !== 'skip') }),
    );
  }

  play(sounds: Sound[]): void {
    void this.media.play(sounds).then((problems) => {
      if (problems.length > 0) this.tell(problems.join(' '));
    });
  }

  playMarked({ sounds }: Side, marker: string): void {
    const sound = sounds.find((each) => each.marker === marker);
    if (sound) this.play([sound]);
    else this.tell('This sound can be played only in Anki.');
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

  private async advance(sitting: Sitting, how: { first?: number; mayResume?: boolean } = {}): Promise<void> {
    const keep = this.host.keep || how.mayResume ? undefined : packed(sitting);
    const soFar = { skip: cardsOf(sitting, 'skip'), attempts: attemptsOf(sitting) };
    const request = { ...sitting.scope, ...soFar, first: how.first, keep };
    const { question, remaining, kept } = await this.ask('next', request);
    if (how.mayResume && kept) return this.advance({ ...sitting, steps: JSON.parse(kept) as SittingEntry[] });

    sitting.remaining = remaining;
    this.media.forgetCard();
    this.media.use(sitting.scope.source);
    if (!question) {
      const { nextDue } = await this.ask('outlook', sitting.scope).catch(() => ({ nextDue: undefined }));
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
    const sides = await Promise.all(requests.map((request) => this.ask('scripted', request)));
    turn.sources = sides.map(({ html }) => html);
    turn.hasRunScripts = true;
  }

  private show(screen: Screen): void {
    this.screen = screen;
    this.media.stop();
    this.host.keep?.('sitting' in screen ? screen.sitting : undefined);
    const context = contextFor(screen);
    // Studying goes on in a host that takes no context.
    if (context) this.host.inform?.(context).catch(() => undefined);
  }

  private introduce({ question, answer, sources }: Turn): void {
    const { sounds, repeatedSounds, notice } = (answer ?? question).side;
    if (notice && !sources) this.tellOnce(notice);
    // A chat that is merely reopened must stay silent.
    if (document.hasFocus()) this.play(sounds.slice(repeatedSounds));
  }

  private tell(notice: string): void {
    clearTimeout(this.noticeTimer);
    const shown = this.notice && this.notice !== notice && this.busy ? `${this.notice} ${notice}` : notice;
    const milliseconds = NOTICE_MS + shown.length * NOTICE_MS_PER_CHARACTER;
    this.noticeTimer = setTimeout(() => this.update({ notice: undefined }), milliseconds);
    this.update({ notice: shown });
  }

  /** For what would otherwise be said again with every card. */
  private tellOnce(notice: string): void {
    if (!this.toldOnce.has(notice)) this.tell(notice);
    this.toldOnce.add(notice);
  }

  private onCard(work: (sitting: Sitting, turn: Turn) => ReturnType<Work>): void {
    const { screen } = this;
    if (screen.name === 'card') this.attempt(() => work(screen.sitting, screen.turn));
  }

  /** One thing at a time: whatever is pressed meanwhile is dropped. */
  private attempt(work: Work): void {
    if (this.busy) return;
    this.update({ busy: true, menu: undefined, notice: undefined, failure: undefined });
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
