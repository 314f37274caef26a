import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { Button, Tool } from '../screens/parts';
import { FILE_TYPES } from './files';

export function Icon({ path }: { path: string }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={path} />
    </svg>
  );
}

interface ChoiceProps {
  icon?: string;
  title: string;
  children: ComponentChildren;
  disabled?: boolean;
  onPress: () => void;
}

/** A large button that says what it leads to. */
export function Choice({ icon, title, children, ...button }: ChoiceProps): VNode {
  return (
    <Button class="choice" {...button}>
      {icon && <Icon path={icon} />}
      <span>
        <b>{title}</b> <small>{children}</small>
      </span>
    </Button>
  );
}

interface FileChoiceProps {
  title?: string;
  accept?: string;
  children?: ComponentChildren;
  onFile: (file: File) => void;
}

export function FileChoice({
  title = 'Import a file',
  accept = FILE_TYPES,
  children = 'Choose or drop a spreadsheet, CSV, Markdown or Anki deck',
  onFile,
}: FileChoiceProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const file = currentTarget.files?.[0];
    // So that the same file, mended, can be chosen again.
    currentTarget.value = '';
    if (file) onFile(file);
  };
  return (
    <>
      <Choice icon="M12 15V4M8 8l4-4 4 4M4 15v5h16v-5" title={title} onPress={() => input.current?.click()}>
        {children}
      </Choice>
      <input ref={input} type="file" accept={accept} hidden onChange={take} />
    </>
  );
}

/** Takes a file that is dropped anywhere on the page. Gives whether one is being held over it. */
export function useDrop(onFile: ((file: File) => void) | undefined): boolean {
  const [isOver, setOver] = useState(false);
  useEffect(() => {
    const handle = (event: DragEvent): void => {
      if (!onFile || !event.dataTransfer?.types.includes('Files')) return;
      event.preventDefault();
      setOver(event.type === 'dragover');
      const file = event.type === 'drop' && event.dataTransfer.files[0];
      if (file) onFile(file);
    };
    const types = ['dragover', 'dragleave', 'drop'] as const;
    types.forEach((type) => addEventListener(type, handle));
    return () => types.forEach((type) => removeEventListener(type, handle));
  }, [onFile]);
  return isOver;
}

export function Heading({ children, onBack }: { children: ComponentChildren; onBack?: () => void }): VNode {
  return (
    <header class="heading">
      {onBack && <Tool icon="back" label="Back" onPress={onBack} />}
      <h1 dir="auto">{children}</h1>
    </header>
  );
}

/** A window over the page. Escape closes it, and so does a phone's Back. Its keys are not a sitting's shortcuts. */
export function Sheet({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose: () => void;
  children: ComponentChildren;
}): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class="sheet"
      aria-label={title}
      onClose={onClose}
      onKeyDown={(event) => event.stopPropagation()}
    >
      <header>
        <h1>{title}</h1>
        <Button class="close" aria-label="Close" onPress={onClose}>
          ×
        </Button>
      </header>
      {children}
    </dialog>
  );
}

interface SelectProps {
  label: string;
  value: string;
  options: [value: string, text: string][];
  onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: SelectProps): VNode {
  return (
    <label class="field">
      {label}
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {options.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

export interface Sides {
  front: string;
  back: string;
}

interface SidesProps {
  sides: Sides;
  readOnly?: boolean;
  onChange: (sides: Sides) => void;
  /** For Ctrl+Enter. A chat's sandbox lets no form be submitted. */
  onSubmit: () => void;
}

export function SideFields({ sides, readOnly, onChange, onSubmit }: SidesProps): VNode {
  const field = (side: keyof Sides, label: string): VNode => (
    <label class="field">
      {label}
      <textarea
        dir="auto"
        rows={3}
        readOnly={readOnly}
        value={sides[side]}
        onInput={({ currentTarget }) => onChange({ ...sides, [side]: currentTarget.value })}
        onKeyDown={({ key, ctrlKey, metaKey }) => key === 'Enter' && (ctrlKey || metaKey) && onSubmit()}
      />
    </label>
  );
  return (
    <>
      {field('front', 'Front')}
      {field('back', 'Back')}
    </>
  );
}

export function BothWays({
  checked,
  onChange,
}: {
  checked: boolean;
  onChange: (checked: boolean) => void;
}): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      Also ask from back to front
    </label>
  );
}
