import { useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { BroughtFile, Form } from '../../src/features/views/editor/protocol';
import { messageOf } from '../../src/errors';
import { FILE_TYPES } from '../app/files';
import { whileWaiting } from '../app/work';
import { Button } from '../parts/buttons';
import { usePicker } from '../parts/files';
import { Failure, TextBox } from '../parts/forms';
import { Caret } from './caret';
import { COMMANDS } from './commands';
import { Field, filesIn } from './field';
import { bring, BROUGHT_TYPES, isSound, markupOf, showFiles } from './files';
import { actionOf, type KeyAction } from './keys';
import { lastGap } from './markup';
import { MaskBoard } from './mask-board';
import { LivePreview, type Previewed } from './preview';
import { Toolbar } from './toolbar';

/** A note as it stands in the editor. */
export interface Content {
  fields: Record<string, string>;
  /** As they are typed. */
  tags: string;
  files: BroughtFile[];
}

interface Props {
  form: Form;
  content: Content;
  preview: Previewed;
  isMarkdown?: boolean;
  isReadOnly?: boolean;
  areTagsReadOnly?: boolean;
  /** The server takes no files. */
  isWithoutFiles?: boolean;
  /** The first field takes the focus whenever this changes, and at first if it is given. */
  focusKey?: string;
  onField: (name: string, value: string) => void;
  onTags: (tags: string) => void;
  onFile: (file: BroughtFile) => void;
  /** Takes a list or a deck that is dropped beside the fields. */
  onImport?: (file: File) => void;
  /** The main button, which Ctrl+Enter presses too. */
  submit?: { label: string; isDisabled?: boolean; run: () => void };
  /** Above the fields, above the buttons, and beside the main button. */
  top?: ComponentChildren;
  messages?: ComponentChildren;
  children?: ComponentChildren;
}

/** The one editor, of a new note, a stored one or a draft. Whoever shows it holds the note, and saves it. */
export function Editor(props: Props): VNode {
  const { form, content, preview, isMarkdown, isReadOnly, focusKey, onField, submit } = props;
  const { occlusion } = form;
  const caret = useMemo(() => new Caret(), []);
  const root = useRef<HTMLDivElement>(null);
  const isInMathMenu = useRef(false);
  const files = useFiles(props, caret);
  const [picker, pick] = usePicker(BROUGHT_TYPES, files.take);
  const [picturePicker, pickPicture] = usePicker('image/*', (file) => files.take(file, occlusion?.picture));
  const canSubmit = submit && !submit.isDisabled && !files.isBusy;
  const without: KeyAction[] = [
    ...(form.clozeFields.length > 0 && !occlusion ? [] : (['gap', 'sameGap'] as const)),
    ...(props.isWithoutFiles ? (['attach'] as const) : []),
  ];

  const focusFirst = (): void => root.current?.querySelector<HTMLElement>('[data-field]')?.focus();
  useLayoutEffect(() => void (focusKey && focusFirst()), [focusKey]);

  const act = (action: KeyAction): void => {
    if (without.includes(action) || action === 'mathMenu') return;
    if (action === 'submit') return void (canSubmit && submit.run());
    if (action === 'attach') return pick();
    if (!caret.field) focusFirst();
    COMMANDS[action](caret, lastGap(Object.values(content.fields)));
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isReadOnly || event.isComposing) return;
    const action = actionOf(event, isInMathMenu.current);
    isInMathMenu.current = action === 'mathMenu';
    const isInField = (event.target as Element).matches('[data-field]');
    if (!action || !(isInField || action === 'submit' || action === 'attach')) return;
    event.preventDefault();
    act(action);
  };
  const takeFiles = (event: Event, transfer: DataTransfer | null): void => {
    const brought = filesIn(transfer);
    if (brought.length === 0) return;
    event.preventDefault();
    const field = (event.target as Element).closest<HTMLElement>('[data-field]')?.dataset.field;
    for (const file of brought) {
      const isImport = !field && FILE_TYPES.split(',').some((type) => file.name.toLowerCase().endsWith(type));
      if (isImport && props.onImport) return props.onImport(file);
      files.take(file, field);
    }
  };

  return (
    <div
      ref={root}
      class="editor"
      onKeyDown={onKeyDown}
      onPaste={(event) => takeFiles(event, event.clipboardData)}
      onDrop={(event) => takeFiles(event, event.dataTransfer)}
      onDragOver={(event) => event.dataTransfer?.types.includes('Files') && event.preventDefault()}
    >
      <div class="editor-body">
        <div class="editor-fields">
          {props.top}
          {!isReadOnly && <Toolbar without={without} onAction={act} />}
          {occlusion && (
            <MaskBoard
              masks={content.fields[occlusion.masks] ?? ''}
              picture={content.fields[occlusion.picture] ?? ''}
              isReadOnly={isReadOnly}
              onChange={(masks) => onField(occlusion.masks, masks)}
              onChoosePicture={pickPicture}
            />
          )}
          {textFieldsOf(form).map((name) => (
            <Field
              key={name}
              {...{ name, caret, isMarkdown, isReadOnly }}
              value={content.fields[name] ?? ''}
              onChange={(value) => onField(name, value)}
            />
          ))}
          <TextBox
            label="Tags"
            value={content.tags}
            readOnly={isReadOnly || props.areTagsReadOnly}
            onChange={props.onTags}
          />
        </div>
        <LivePreview preview={preview} onFile={files.take} />
      </div>
      <Failure problem={files.problem} />
      {props.messages}
      {submit && (
        <div class="actions">
          {props.children}
          <Button
            class="primary"
            title={`${submit.label} (Ctrl+Enter)`}
            disabled={!canSubmit}
            onPress={submit.run}
          >
            {files.isBusy ? 'Sending the file…' : submit.label}
          </Button>
        </div>
      )}
      {picker}
      {picturePicker}
    </div>
  );
}

export function textFieldsOf({ fields, occlusion }: Form): string[] {
  return fields.filter((name) => name !== occlusion?.masks && name !== occlusion?.picture);
}

interface Files {
  /** Into that field, or else where the caret is. */
  take: (file: File, field?: string) => void;
  isBusy: boolean;
  problem?: { message: string };
}

function useFiles(props: Props, caret: Caret): Files {
  // An upload takes a while, and the user types on.
  const latest = useRef(props);
  latest.current = props;
  const queue = useRef(Promise.resolve());
  const waiting = useSignal(0);
  const problem = useSignal<{ message: string } | undefined>(undefined);
  useMemo(() => showFiles(props.content.files), []);

  const place = (file: BroughtFile, asked: string | undefined): void => {
    const { form, content, onField, onFile } = latest.current;
    const { picture } = form.occlusion ?? {};
    onFile(file);
    if (picture && !isSound(file) && (asked === picture || !content.fields[picture]))
      return onField(picture, markupOf(file));
    const field = (asked === picture ? undefined : asked) ?? caret.field ?? textFieldsOf(form)[0] ?? '';
    if (field === caret.field) caret.insertHtml(markupOf(file));
    else onField(field, (content.fields[field] ?? '') + markupOf(file));
  };
  const take = (file: File, field?: string): void => {
    if (props.isReadOnly || props.isWithoutFiles) return;
    problem.value = undefined;
    waiting.value++;
    const before = queue.current;
    queue.current = whileWaiting(() =>
      before
        .then(async () => place(await bring(file), field))
        .catch((error: unknown) => void (problem.value = { message: messageOf(error) }))
        .finally(() => waiting.value--),
    );
  };
  return { take, isBusy: waiting.value > 0, problem: problem.value };
}
