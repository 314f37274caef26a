import type { ComponentChildren, VNode } from 'preact';
import type { Remaining } from '../../src/features/views/protocol';

const ICONS = {
  undo: 'M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4',
  skip: 'M6 6l9 6-9 6zM18 6v12',
  suspend: 'M9 6v12M15 6v12',
  edit: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  flag: 'M6 21V4h12l-3 4.5 3 4.5H6',
  explain: 'M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12h5',
  finish: 'M5 13l4 4L19 7',
  back: 'M15 5l-7 7 7 7',
  scripts: 'M8 7l-5 5 5 5M16 7l5 5-5 5',
  turn: 'M4 12a8 8 0 0 1 14-5l2 2M20 4v5h-5M20 12a8 8 0 0 1-14 5l-2-2M4 20v-5h5',
  picture: 'M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15 9h.01',
  resize: 'M14 5h5v5M10 19H5v-5M19 5l-5 5M5 19l5-5',
};

interface ButtonProps {
  onPress: () => void;
  children: ComponentChildren;
  class?: string;
  title?: string;
  disabled?: boolean;
  expanded?: boolean;
}

export function Button({ onPress, expanded, children, ...attributes }: ButtonProps): VNode {
  const click = (event: MouseEvent): void => {
    // The second half of a double click would land on whatever took this button's place.
    if (event.detail > 1) return;
    // After a click, Space must go on with the card and not press this button again.
    if (event.detail === 1) document.querySelector('main')?.focus({ preventScroll: true });
    onPress();
  };
  return (
    <button type="button" aria-expanded={expanded} onClick={click} {...attributes}>
      {children}
    </button>
  );
}

interface ToolProps extends Omit<ButtonProps, 'children' | 'title'> {
  icon: keyof typeof ICONS;
  label: string;
  shortcut?: string;
}

/** A button whose label gives way to its icon where there is little room. */
export function Tool({ icon, label, shortcut, class: extra = '', ...button }: ToolProps): VNode {
  return (
    <Button class={`tool ${icon} ${extra}`} title={shortcut ? `${label} (${shortcut})` : label} {...button}>
      <svg viewBox="0 0 24 24" aria-hidden="true">
        <path d={ICONS[icon]} />
      </svg>
      <span class="label">{label}</span>
    </Button>
  );
}

export function Counts({ remaining }: { remaining: Remaining }): VNode {
  return (
    <span class="counts">
      {Object.entries(remaining).map(([kind, count]) => (
        <span key={kind} class={count > 0 ? kind : 'none'} title={kind}>
          <b>{count}</b> <span class="label">{kind}</span>{' '}
        </span>
      ))}
    </span>
  );
}

interface MessagesProps {
  notice?: string;
  failure?: { message: string; retry?: () => void };
}

export function Messages({ notice, failure }: MessagesProps): VNode {
  return (
    <div class="messages">
      <div role="status">{notice && <p class="notice">{notice}</p>}</div>
      {failure && (
        <div class="failure" role="alert">
          <p>{failure.message}</p>
          {failure.retry && <Button onPress={failure.retry}>Try again</Button>}
        </div>
      )}
    </div>
  );
}
