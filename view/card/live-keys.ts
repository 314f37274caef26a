// No key that is pressed in a frame with scripts counts as the user's, since a script could make one up.
// So the view holds the keyboard whenever the card can spare it, and passes each key on to the card.
import { type FromFrame, isEmptyTypeIn, isTyping, type PassedKey } from './messages';
import { stage } from './stage';

/** With these, someone who has tabbed into the card moves through it and presses its buttons. */
const WALKING = /^(Tab|Shift|Enter| |Arrow\w+|Page\w+|Home|End)$/;
const CONTROL = 'a, button, input, summary, audio, video, [role=button]';

export class LiveKeys {
  private readonly openedHints = new WeakSet<Element>();

  /** Before the card's scripts run, so that these listeners come first and no script can stop them. */
  constructor(private readonly send: (message: FromFrame) => void) {
    for (const type of ['pointerup', 'click'] as const) {
      // A click with no pointer is that of a key.
      addEventListener(type, (event) => (type === 'pointerup' || event.detail > 0) && this.release(), true);
    }
    addEventListener('keydown', (event) => event.isTrusted && this.onOwnKey(event), true);
  }

  /** Once the card's own handlers have run, as one of them may have moved the focus to a box. */
  release(): void {
    setTimeout(() => {
      if (document.hasFocus() && !isTyping(document.activeElement)) this.send({ type: 'release' });
    });
  }

  pass({ type, ...init }: PassedKey): void {
    const changes = new MutationObserver(() => undefined);
    changes.observe(document.body, { subtree: true, childList: true, attributes: true });
    stage.dispatchEvent(new KeyboardEvent(type, { ...init, bubbles: true, cancelable: true }));
    // A script that has its own use for H changes the card.
    const isTaken = changes.takeRecords().length > 0;
    changes.disconnect();
    const isPlain = !init.altKey && !init.ctrlKey && !init.metaKey;
    if (type === 'keydown' && init.key?.toLowerCase() === 'h' && isPlain && !isTaken) this.openHint();
    this.release();
  }

  /** By a click, since templates such as AnKing's open their hints with code of their own. */
  private openHint(): void {
    const link = [...stage.querySelectorAll<HTMLElement>('a.hint')].find(
      (each) => !this.openedHints.has(each) && each.style.display !== 'none' && !each.hidden,
    );
    if (!link) return;
    this.openedHints.add(link);
    link.click();
  }

  private onOwnKey({ key, target, isComposing }: KeyboardEvent): void {
    const element = target as Element;
    if (isComposing) return;
    if (key === 'Enter' && element.id === 'typeans') return this.send({ type: 'turn' });
    // The Z of Ctrl+Z then goes to the view.
    if (['Control', 'Meta'].includes(key) && isEmptyTypeIn(element)) return this.send({ type: 'release' });
    if (isTyping(element)) return;
    if ([' ', 'Enter'].includes(key) && !element.matches(CONTROL)) this.send({ type: 'turn' });
    else if (WALKING.test(key)) return;
    this.release();
  }
}
