import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { failure, notice } from '../app/messages';
import { waiting } from '../app/work';
import { Button, Tool } from './buttons';

// What stands around a page.

export function Main({ children, class: kind }: { children: ComponentChildren; class?: string }): VNode {
  return (
    <main class={kind} tabIndex={-1} aria-busy={waiting.value > 0}>
      {children}
      <div class="messages">
        <div role="status">{notice.value && <p class="notice">{notice.value}</p>}</div>
        {failure.value && (
          <div class="failure" role="alert">
            <p>{failure.value.message}</p>
            {failure.value.retry && <Button onPress={failure.value.retry}>Try again</Button>}
          </div>
        )}
      </div>
    </main>
  );
}

interface HeadingProps {
  title: string;
  onBack?: () => void;
  /** Buttons for the whole page. */
  children?: ComponentChildren;
}

export function Heading({ title, onBack, children }: HeadingProps): VNode {
  return (
    <header class="heading">
      {onBack && <Tool icon="back" label="Back" onPress={onBack} />}
      <h1 dir="auto">{title}</h1>
      {children}
    </header>
  );
}

interface SheetProps {
  title: string;
  isLarge?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** A window over the page. Escape closes it, and so does a phone's Back. Its keys are not a sitting's shortcuts. */
export function Sheet({ title, isLarge, onClose, children }: SheetProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class={isLarge ? 'sheet large' : 'sheet'}
      aria-label={title}
      tabIndex={-1}
      onClose={onClose}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <div class="sheet-heading">
        <h2 dir="auto">{title}</h2>
        <Button class="close" aria-label="Close" onPress={onClose}>
          ×
        </Button>
      </div>
      {children}
    </dialog>
  );
}
