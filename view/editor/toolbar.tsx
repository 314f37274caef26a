import type { ComponentChildren, VNode } from 'preact';
import { Icon } from '../parts/icon';
import type { KeyAction } from './keys';

const BUTTONS: { action: KeyAction; label: string; keys: string; face: () => ComponentChildren }[] = [
  { action: 'bold', label: 'Bold', keys: 'Ctrl+B', face: () => <b>B</b> },
  { action: 'italic', label: 'Italic', keys: 'Ctrl+I', face: () => <i>I</i> },
  { action: 'underline', label: 'Underline', keys: 'Ctrl+U', face: () => <u>U</u> },
  { action: 'gap', label: 'Cloze', keys: 'Ctrl+Shift+C', face: () => '[…]' },
  { action: 'math', label: 'Math', keys: 'Ctrl+M, M', face: () => <Root /> },
  { action: 'attach', label: 'Picture or sound', keys: 'F3', face: () => <Icon name="attach" /> },
];

function Root(): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d="M2 13h3l3 7 4-16h10M15 11l6 7M21 11l-6 7" />
    </svg>
  );
}

export function Toolbar({
  without,
  onAction,
}: {
  without: KeyAction[];
  onAction: (action: KeyAction) => void;
}): VNode {
  return (
    <div class="formatting" role="group" aria-label="Formatting">
      {BUTTONS.filter(({ action }) => !without.includes(action)).map(({ action, label, keys, face }) => (
        <button
          key={action}
          type="button"
          aria-label={label}
          title={`${label} (${keys})`}
          // The field keeps the focus, and a phone its keyboard.
          onMouseDown={(event) => event.preventDefault()}
          onClick={() => onAction(action)}
        >
          {face()}
        </button>
      ))}
    </div>
  );
}
