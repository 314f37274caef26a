import { signal } from '@preact/signals';

/** A notice stays for long enough to read it. */
const NOTICE_MS = 3000;
const NOTICE_MS_PER_CHARACTER = 50;

export const notice = signal<string>();

/** What went wrong where there is no form to say it in. */
export const failure = signal<{ message: string; retry?: () => void }>();

const told = new Set<string>();
let timer: ReturnType<typeof setTimeout> | undefined;

/** A notice that is still showing stays in front of this one. */
export function tell(text: string): void {
  if (!text) return;
  clearTimeout(timer);
  const shown = notice.peek() && !notice.peek()?.includes(text) ? `${notice.peek()} ${text}` : text;
  timer = setTimeout(() => (notice.value = undefined), NOTICE_MS + shown.length * NOTICE_MS_PER_CHARACTER);
  notice.value = shown;
}

/** For what would otherwise be said again with every card. */
export function tellOnce(text: string): void {
  if (!told.has(text)) tell(text);
  told.add(text);
}

export function clearMessages(): void {
  notice.value = failure.value = undefined;
}
