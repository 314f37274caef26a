/** Calls back for each file that is dropped or pasted anywhere in this document. Gives the way to stop. */
export function onFiles(take: (file: File, target: Element) => void): () => void {
  const listening = new AbortController();
  const takeAll = (event: Event, transfer: DataTransfer | null): void => {
    if (!transfer?.files.length) return;
    event.preventDefault();
    for (const file of transfer.files) take(file, event.target as Element);
  };
  const paste = (event: ClipboardEvent): void => {
    // Word puts a picture of copied text beside the text itself.
    const isText =
      (event.target as Element).matches('input, textarea') && event.clipboardData?.getData('text/plain');
    if (!isText) takeAll(event, event.clipboardData);
  };
  const allowDrop = (event: DragEvent): void => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault();
  };
  const { signal } = listening;
  addEventListener('paste', paste, { signal });
  addEventListener('dragover', allowDrop, { signal });
  addEventListener('drop', (event) => takeAll(event, event.dataTransfer), { signal });
  return () => listening.abort();
}
