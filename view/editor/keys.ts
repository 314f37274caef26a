// Anki's own keys. Command stands for Ctrl on a Mac.

/** `mathMenu` waits for a second key. */
export type KeyAction =
  | ('bold' | 'italic' | 'underline' | 'gap' | 'sameGap' | 'math' | 'mathBlock' | 'chemistry')
  | ('mathMenu' | 'attach' | 'submit');

export interface Press {
  key: string;
  code: string;
  ctrlKey: boolean;
  metaKey: boolean;
  shiftKey: boolean;
  altKey: boolean;
}

const WITH_CONTROL: Record<string, KeyAction> = {
  b: 'bold',
  i: 'italic',
  u: 'underline',
  m: 'mathMenu',
  enter: 'submit',
};
const AFTER_MATH_MENU: Record<string, KeyAction> = { m: 'math', e: 'mathBlock', c: 'chemistry' };

export function actionOf(press: Press, isInMathMenu: boolean): KeyAction | undefined {
  const { code, shiftKey, altKey } = press;
  // A keyboard for another script has its shortcuts where the Latin letters would be. So has a Mac with Option.
  const key = (/^[ -~]+$/.test(press.key) ? press.key : code.replace('Key', '')).toLowerCase();
  if (isInMathMenu && key in AFTER_MATH_MENU) return AFTER_MATH_MENU[key];
  if (key === 'f3') return 'attach';
  if (!press.ctrlKey && !press.metaKey) return undefined;
  if (shiftKey) return key === 'c' ? (altKey ? 'sameGap' : 'gap') : undefined;
  return altKey ? undefined : WITH_CONTROL[key];
}
