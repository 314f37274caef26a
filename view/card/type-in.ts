import { stage } from './stage';

/** The question's type-in box, unless its template has hidden it. */
export function typeInBox(): HTMLInputElement | undefined {
  const box = stage.querySelector<HTMLInputElement>('input#typeans');
  return box?.getClientRects().length ? box : undefined;
}

/** Takes the keyboard, with the text that was typed while the view had it. */
export function typeIn(text: string): void {
  const box = typeInBox();
  box?.focus();
  if (!box || !text) return;
  box.value += text;
  box.dispatchEvent(new InputEvent('input', { bubbles: true, inputType: 'insertText', data: text }));
}
