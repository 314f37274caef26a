import type { ComponentChildren, VNode } from 'preact';
import { Icon, type IconName } from './icon';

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
    if (event.detail === 1)
      (event.target as Element).closest<HTMLElement>('dialog, main')?.focus({ preventScroll: true });
    onPress();
  };
  return (
    <button type="button" aria-expanded={expanded} onClick={click} {...attributes}>
      {children}
    </button>
  );
}

interface ToolProps extends Omit<ButtonProps, 'children' | 'title'> {
  icon: IconName;
  label: string;
  shortcut?: string;
}

/** A button whose label gives way to its icon where there is little room. */
export function Tool({ icon, label, shortcut, class: extra = '', ...button }: ToolProps): VNode {
  return (
    <Button class={`tool ${icon} ${extra}`} title={shortcut ? `${label} (${shortcut})` : label} {...button}>
      <Icon name={icon} />
      <span class="label">{label}</span>
    </Button>
  );
}

interface ChoiceProps {
  icon?: IconName;
  title: string;
  children: ComponentChildren;
  disabled?: boolean;
  onPress: () => void;
}

/** A large button that says what it leads to. */
export function Choice({ icon, title, children, ...button }: ChoiceProps): VNode {
  return (
    <Button class="choice" {...button}>
      {icon && <Icon name={icon} />}
      <span>
        <b>{title}</b>
        <small>{children}</small>
      </span>
    </Button>
  );
}
