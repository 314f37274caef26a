import type { FromFrame } from './messages';

/** Does the work of the scripts in Anki's own markup: sounds, hints, the type-in box and masks. */
export function wireControls(stage: HTMLElement, send: (message: FromFrame) => void): void {
  const play = (target: Element): void => {
    const marker = target.closest<HTMLElement>('[data-play]')?.dataset.play;
    if (marker) send({ type: 'play', marker });
  };
  stage.addEventListener('click', (event) => {
    const target = event.target as Element;
    play(target);
    if (target.closest('button#toggle')) stage.querySelector('.masks')?.classList.toggle('lifted');
    revealHint(target.closest('a.hint'));
    // After a click, Space must go on to the answer and not press the same button again.
    if (event.detail > 0)
      target.closest<HTMLElement>('button, summary, [role=button], [type=checkbox], [type=radio]')?.blur();
  });
  stage.addEventListener('keydown', ({ key, target }) => {
    if (key !== 'Enter' && key !== ' ') return;
    revealHint((target as Element).closest('a.hint'));
    play(target as Element);
  });
  stage.addEventListener('input', ({ target }) => {
    if (target instanceof HTMLInputElement && target.id === 'typeans') {
      send({ type: 'typed', text: target.value });
    }
  });
}

/** Anki writes a hint as a link followed by its hidden text. */
export function revealHint(link: HTMLElement | null): void {
  const hint = link?.nextElementSibling;
  if (!link || !(hint instanceof HTMLElement) || !hint.matches('.hint')) return;
  hint.style.display = 'block';
  link.hidden = true;
}
