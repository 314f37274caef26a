import type { VNode } from 'preact';
import { Link } from 'wouter-preact';
import { currentSource, may } from '../app/collections';
import { Button } from '../parts/buttons';
import { FileChoice, fileToImport } from '../parts/files';
import { PASTED_NAME, pastedText, setPastedText } from './job';

const take = (file: File): void => void (fileToImport.value = file);

export function Start(): VNode {
  return (
    <section class="page">
      <FileChoice title="Choose a file" onFile={take}>
        A spreadsheet, CSV, Markdown or Anki deck. You can also drop it here
      </FileChoice>
      <label class="field">
        Or paste a list
        <textarea
          dir="auto"
          rows={7}
          placeholder={'el gato, the cat\nel perro, the dog'}
          value={pastedText()}
          onInput={({ currentTarget }) => setPastedText(currentTarget.value)}
        />
      </label>
      <p class="hint">One card a line, cells from a spreadsheet, or lines that start with Q: and A:.</p>
      <Button
        class="primary"
        disabled={!pastedText().trim()}
        onPress={() => take(new File([pastedText()], PASTED_NAME))}
      >
        Preview the cards
      </Button>
      {may(currentSource(), 'list_changes') && (
        <p class="hint">
          Earlier imports are listed under <Link href="/changes">Changes</Link>, where each can be undone.
        </p>
      )}
    </section>
  );
}
