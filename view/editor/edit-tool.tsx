import { signal } from '@preact/signals';
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import type { Source } from '../../src/features/views/protocol';
import { tell } from '../app/messages';
import { Tool } from '../parts/buttons';
import { Sheet } from '../parts/frame';
import { NoteEditor } from './note-editor';
import { mayDo } from './saving';

const isOpen = signal(false);

/** As pressing the button. Where there is none, nothing opens. */
export function editShownCard(): void {
  isOpen.value = true;
}

interface Props {
  source: Source;
  card: number;
  onSaved: () => void;
}

/** A sitting's Edit button, and the editor that it opens. */
export function EditTool({ source, card, onSaved }: Props): VNode | null {
  const close = (): void => void (isOpen.value = false);
  useLayoutEffect(() => close, [card]);
  if (!mayDo(source, 'edit')) return null;
  const finish = (): void => {
    close();
    onSaved();
    tell('Saved.');
  };
  return (
    <>
      <Tool icon="edit" label="Edit" shortcut="E" onPress={editShownCard} />
      {isOpen.value && (
        <Sheet title="Edit this card" isLarge onClose={close}>
          <NoteEditor source={source} card={card} takesFocus onSaved={finish} />
        </Sheet>
      )}
    </>
  );
}
