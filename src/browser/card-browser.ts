import { Mutex } from 'async-mutex';
import type { Page } from '../content/visible-text/page';
import { bodyClasses, type RenderedCard, reviewerHtml, type SideName } from '../content/reviewer';
import { messageOf } from '../errors';
import { watchedIfLong } from '../watchdog';
import { BrowserProcess } from './browser-process';
import { drawnPage } from './drawn-page';
import { type MediaLoader, type Shown, Tab } from './tab';

const START_MS = 20_000;
const SIDE_MS = 5000;
const IDLE_MS = 5 * 60_000;
/** So that a sitting does not wait on a broken browser at every card. */
const RETRY_START_MS = 5 * 60_000;

export type DrawnSide = Omit<Shown, 'tree' | 'regions'> & { page: Page };

/** `problem` is a clause, such as "it ran for more than 5 s". */
export type Drawing = DrawnSide | { problem: string; isCardsFault: boolean };

/** Runs cards' scripts, one card at a time. The browser starts on first need and ends when idle. */
export class CardBrowser {
  private readonly turns = new Mutex();
  private process?: BrowserProcess;
  private tab?: Tab;
  private startFailure?: { problem: string; until: number };
  private idle?: NodeJS.Timeout;
  private isClosed = false;

  constructor(
    private readonly executable: string,
    private readonly idleMs = IDLE_MS,
  ) {}

  /** The question comes as soon as it is ready. `seed` decides what the scripts take for chance. Never rejects. */
  draw(card: RenderedCard, seed: number, media: MediaLoader): Record<SideName, Promise<Drawing>> {
    const show = async (tab: Tab, side: SideName): Promise<Drawing> => {
      try {
        const work = tab.show(
          watchedIfLong(card[side], () => reviewerHtml(card, side)),
          bodyClasses(card),
          seed,
          media,
        );
        const { tree, ...shown } = await this.within(SIDE_MS, 'it ran for more than', work);
        return { ...shown, page: drawnPage(tree) };
      } catch (error) {
        await this.stop();
        return { problem: messageOf(error), isCardsFault: true };
      }
    };
    const turn = this.turns.acquire();
    const question = turn
      .then(() => this.readyTab())
      .then(
        (tab) => show(tab, 'question'),
        (error): Drawing => ({ problem: messageOf(error), isCardsFault: false }),
      );
    const answer = question.then((drawn) =>
      'page' in drawn && this.tab ? show(this.tab, 'answer') : unshown(drawn),
    );
    void answer.then(() => this.tidy()).then(async () => (await turn)());
    return { question, answer };
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.stop();
  }

  private async readyTab(): Promise<Tab> {
    clearTimeout(this.idle);
    if (this.tab && this.process?.devTools.isOpen) return this.tab;
    await this.stop();
    if (this.startFailure && Date.now() < this.startFailure.until) throw new Error(this.startFailure.problem);
    try {
      this.process = await BrowserProcess.start(this.executable);
      if (this.isClosed) throw new Error('the server is stopping');
      return (this.tab = await this.within(START_MS, 'no answer in', Tab.open(this.process.devTools)));
    } catch (error) {
      await this.stop();
      const problem = `the browser ${JSON.stringify(this.executable)} did not start: ${messageOf(error)}`;
      this.startFailure = { problem, until: Date.now() + RETRY_START_MS };
      throw new Error(problem, { cause: error });
    }
  }

  /** Has the next page ready before it is asked for. */
  private async tidy(): Promise<void> {
    if (!this.tab) return;
    await this.within(SIDE_MS, 'it ran for more than', this.tab.reset()).catch(() => this.stop());
    if (this.tab) this.idle = setTimeout(() => void this.stop(), this.idleMs).unref();
  }

  private async within<T>(milliseconds: number, wording: string, work: Promise<T>): Promise<T> {
    const { process } = this;
    const limit = setTimeout(
      () => process?.devTools.end(`${wording} ${milliseconds / 1000} s`),
      milliseconds,
    );
    return work.finally(() => clearTimeout(limit));
  }

  private async stop(): Promise<void> {
    const { process } = this;
    this.process = this.tab = undefined;
    clearTimeout(this.idle);
    await process?.stop('the browser was closed');
  }
}

function unshown(question: Drawing): Drawing {
  return 'problem' in question ? question : { problem: 'the browser was closed', isCardsFault: false };
}
