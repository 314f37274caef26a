import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Caret } from './caret';
import { isSimple, withPlainSpaces } from './markup';
import { holdsPicture, htmlOf, nodesOf, showPictures } from './rich-text';

interface Props {
  name: string;
  value: string;
  caret: Caret;
  isMarkdown?: boolean;
  isReadOnly?: boolean;
  onChange: (value: string) => void;
}

/** One field of a note: as formatted text where that can hold all of it, and otherwise as its source. */
export function Field(props: Props): VNode {
  const { name, value, caret, isMarkdown, isReadOnly, onChange } = props;
  const wantsSource = useSignal(false);
  const holder = useRef<HTMLDivElement>(null);
  const canFormat = !isMarkdown && isSimple(value);
  const isSource = wantsSource.value || !canFormat;
  const toggle = (): void => {
    wantsSource.value = !isSource;
    requestAnimationFrame(() => holder.current?.querySelector<HTMLElement>('[data-field]')?.focus());
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!(event.ctrlKey || event.metaKey) || !event.shiftKey || event.key.toLowerCase() !== 'x') return;
    event.preventDefault();
    toggle();
  };
  const note = ({ target }: Event): void => {
    if (target instanceof HTMLElement && target.dataset.field) caret.note(target);
  };
  return (
    <div ref={holder} class="note-field" onKeyDown={onKeyDown} onFocusIn={note} onFocusOut={note}>
      <div class="field-name">
        <span dir="auto">{name}</span>
        {canFormat ? (
          // Out of the order of Tab, which goes from field to field. It has a key of its own.
          <button
            type="button"
            tabIndex={-1}
            aria-pressed={isSource}
            aria-keyshortcuts="Control+Shift+X"
            title="Edit the source (Ctrl+Shift+X)"
            onClick={toggle}
          >
            HTML
          </button>
        ) : (
          <small>{isMarkdown ? 'Markdown' : 'Shown as HTML, to keep all of it'}</small>
        )}
      </div>
      {isSource ? (
        <textarea
          class="box"
          data-field={name}
          aria-label={name}
          dir="auto"
          spellcheck={false}
          autocapitalize="off"
          readOnly={isReadOnly}
          value={value}
          onInput={({ currentTarget }) => {
            // Or the box would be replaced in the middle of a word.
            wantsSource.value = true;
            onChange(currentTarget.value);
          }}
        />
      ) : (
        <FormattedBox {...props} />
      )}
    </div>
  );
}

function FormattedBox({ name, value, caret, isReadOnly, onChange }: Props): VNode {
  const box = useRef<HTMLDivElement>(null);
  /** `shown` is the value that the box stands for. It was filled from `source`, and then read as `filled`. */
  const state = useRef<{ shown?: string; source?: string; filled?: string }>({});
  useLayoutEffect(() => {
    if (!box.current || value === state.current.shown) return;
    box.current.replaceChildren(...nodesOf(value));
    state.current = { shown: value, source: value, filled: htmlOf(box.current) };
    showPictures(box.current);
  }, [value]);

  const onInput = ({ currentTarget }: { currentTarget: HTMLElement }): void => {
    const { source = '', filled } = state.current;
    const html = htmlOf(currentTarget);
    // A letter that is typed and taken back leaves the field as it was, byte for byte.
    onChange((state.current.shown = html === filled ? source : withPlainSpaces(html, source)));
    showPictures(currentTarget);
  };
  // The browser would put in whatever markup is brought, and load its pictures.
  const takeText = (event: Event, transfer: DataTransfer | null): void => {
    if (isReadOnly || !transfer || filesIn(transfer).length > 0) return;
    event.preventDefault();
    const html = transfer.getData('text/html');
    box.current?.focus();
    if (holdsPicture(html)) caret.insertHtml(html);
    else caret.insertText(transfer.getData('text/plain'));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const isInList = getSelection()?.anchorNode?.parentElement?.closest('.box li');
    if (event.key !== 'Enter' || event.ctrlKey || event.metaKey || event.isComposing || isInList) return;
    // As in Anki, a new line is a break and not a block, so that a gap can span it.
    event.preventDefault();
    document.execCommand('insertLineBreak');
  };
  return (
    <div
      ref={box}
      class="box"
      data-field={name}
      role="textbox"
      aria-label={name}
      aria-multiline="true"
      aria-readonly={isReadOnly}
      contentEditable={!isReadOnly}
      tabIndex={0}
      dir="auto"
      onInput={onInput}
      onKeyDown={onKeyDown}
      onPaste={(event) => takeText(event, event.clipboardData)}
      onDrop={(event) => takeText(event, event.dataTransfer)}
    />
  );
}

/** Word puts a picture of copied text beside the text itself. A copied file comes with its name alone. */
export function filesIn(transfer: DataTransfer | null): File[] {
  const isText = transfer?.types.includes('text/html') && transfer.getData('text/plain').trim();
  const isPicture = /^https?:\S+$/.test(transfer?.getData('text/plain') ?? '');
  return isText && !isPicture ? [] : [...(transfer?.files ?? [])];
}
