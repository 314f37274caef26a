import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { setSearch } from '../app/address';
import { currentSource, sources } from '../app/collections';
import { SOURCE_NAMES } from '../app/words';
import type { Problem } from '../app/work';
import { Button } from './buttons';

export function Failure({ problem, retry }: { problem?: Problem; retry?: () => void }): VNode | null {
  if (!problem) return null;
  return (
    <p class="problem" role="alert">
      {problem.message}{' '}
      {retry && (
        <Button class="link" onPress={retry}>
          Try again
        </Button>
      )}
    </p>
  );
}

interface SelectProps {
  label: string;
  value: string;
  options: (readonly [value: string, text: string])[];
  onChange: (value: string) => void;
}

export function Select({ label, value, options, onChange }: SelectProps): VNode {
  return (
    <label class="field">
      {label}
      <select
        aria-label={label}
        value={value}
        onChange={({ currentTarget }) => onChange(currentTarget.value)}
      >
        {options.map(([each, text]) => (
          <option key={each} value={each}>
            {text}
          </option>
        ))}
      </select>
    </label>
  );
}

interface TextBoxProps {
  label: string;
  value: string;
  /** Offered as it is typed in. */
  suggestions?: string[];
  placeholder?: string;
  inputMode?: 'numeric';
  readOnly?: boolean;
  onChange: (value: string) => void;
  /** A chat's sandbox lets no form be submitted. */
  onEnter?: () => void;
}

export function TextBox({ label, suggestions, onChange, onEnter, ...input }: TextBoxProps): VNode {
  const list = useId();
  return (
    <label class="field">
      {label}
      <input
        {...input}
        dir="auto"
        aria-label={label}
        autocapitalize="off"
        list={suggestions && list}
        onInput={({ currentTarget }) => onChange(currentTarget.value)}
        onKeyDown={({ key, isComposing }) => key === 'Enter' && !isComposing && onEnter?.()}
      />
      {suggestions && (
        <datalist id={list}>
          {suggestions.map((each) => (
            <option key={each} value={each} />
          ))}
        </datalist>
      )}
    </label>
  );
}

export function SearchBox({
  value,
  onChange,
  onEnter,
}: Pick<TextBoxProps, 'value' | 'onChange' | 'onEnter'>): VNode {
  return (
    <input
      type="search"
      dir="auto"
      aria-label="Search"
      placeholder="Words, or tag:verbs"
      autocapitalize="off"
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
      onKeyDown={({ key, isComposing }) => key === 'Enter' && !isComposing && onEnter?.()}
    />
  );
}

export function Check({
  checked,
  onChange,
  children,
}: {
  checked: boolean;
  onChange: (checked: boolean) => void;
  children: ComponentChildren;
}): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={checked}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
      {children}
    </label>
  );
}

/** Between Anki and the store, for someone who has cards in both. The choice goes into the address. */
export function SourceChoice({ forget = [] }: { forget?: string[] }): VNode | null {
  if (sources().length < 2) return null;
  const cleared = Object.fromEntries(forget.map((name) => [name, undefined]));
  return (
    <select
      class="source"
      aria-label="Collection"
      value={currentSource()}
      onChange={({ currentTarget }) => setSearch({ ...cleared, source: currentTarget.value })}
    >
      {sources().map((source) => (
        <option key={source} value={source}>
          {SOURCE_NAMES[source]}
        </option>
      ))}
    </select>
  );
}
