import { useSignal } from '@preact/signals';
import { debounce } from 'es-toolkit';
import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { ShownDraft } from '../../src/features/views/proposal/protocol';
import { Editor } from '../editor/editor';
import { tagsIn } from '../editor/markup';
import { PREVIEW_PAUSE_MS } from '../editor/preview';
import { Button } from '../parts/buttons';
import { approval } from './approval';

/** Each edit goes into the draft's choice at once, so that the server draws it and a reload keeps it. */
export function DraftEditor({
  shown,
  isWithoutFiles,
}: {
  shown: ShownDraft;
  isWithoutFiles: boolean;
}): VNode {
  const { index, form, card, isMarkdown } = shown;
  const choice = approval.choiceOf(index);
  const tags = useSignal((choice.tags ?? shown.tags).join(' '));
  const refresh = useMemo(() => debounce(() => approval.refresh(), PREVIEW_PAUSE_MS), []);
  useEffect(() => refresh.cancel, []);
  return (
    <Editor
      {...{ form, isMarkdown, isWithoutFiles }}
      content={{ fields: { ...shown.fields, ...choice.fields }, tags: tags.value, files: choice.files }}
      preview={{ card, show: (ord) => approval.goTo(index, ord) }}
      focusKey="draft"
      onField={(name, value) => {
        approval.setField(index, name, value);
        refresh();
      }}
      onTags={(text) => {
        approval.change(index, { tags: tagsIn((tags.value = text)) });
        refresh();
      }}
      onFile={(file) => approval.change(index, { files: [...approval.choiceOf(index).files, file] })}
      submit={{ label: 'Save', run: () => approval.finishEditing(index) }}
    >
      <Button onPress={() => approval.cancelEditing(index)}>Cancel</Button>
    </Editor>
  );
}
