import { signal, useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { addressOf, go, searchValues } from '../app/address';
import { FILE_TYPES } from '../app/files';
import { Choice } from './buttons';

/** The file that was chosen or dropped for the Import page, until that page takes it. */
export const fileToImport = signal<File>();

export function importFile(file: File): void {
  fileToImport.value = file;
  go(addressOf('/import', { source: searchValues().source }));
}

/** A hidden file input, and what opens it. */
export function usePicker(accept: string, onFile: (file: File) => void): [input: VNode, open: () => void] {
  const input = useRef<HTMLInputElement>(null);
  const take = ({ currentTarget }: { currentTarget: HTMLInputElement }): void => {
    const file = currentTarget.files?.[0];
    // So that the same file, mended, can be chosen again.
    currentTarget.value = '';
    if (file) onFile(file);
  };
  return [
    <input ref={input} type="file" accept={accept} hidden onChange={take} />,
    () => input.current?.click(),
  ];
}

interface FileChoiceProps {
  title?: string;
  accept?: string;
  children?: ComponentChildren;
  onFile?: (file: File) => void;
}

export function FileChoice({
  title = 'Import a file',
  accept = FILE_TYPES,
  children = 'Choose or drop a spreadsheet, CSV, Markdown or Anki deck',
  onFile = importFile,
}: FileChoiceProps): VNode {
  const [input, open] = usePicker(accept, onFile);
  return (
    <>
      <Choice icon="upload" title={title} onPress={open}>
        {children}
      </Choice>
      {input}
    </>
  );
}

/** Takes a file that is dropped anywhere on the page, unless something there has taken it. */
export function DropZone({ words, onFile }: { words: string; onFile: (file: File) => void }): VNode | null {
  const isOver = useSignal(false);
  useEffect(() => {
    const handle = (event: DragEvent): void => {
      const isOurs = !event.defaultPrevented && Boolean(event.dataTransfer?.types.includes('Files'));
      isOver.value = isOurs && event.type === 'dragover';
      if (!isOurs) return;
      event.preventDefault();
      const file = event.type === 'drop' && event.dataTransfer?.files[0];
      if (file) onFile(file);
    };
    const types = ['dragover', 'dragleave', 'drop'] as const;
    types.forEach((type) => addEventListener(type, handle));
    return () => types.forEach((type) => removeEventListener(type, handle));
  }, [onFile]);
  return isOver.value ? <p class="drop-here">{words}</p> : null;
}
