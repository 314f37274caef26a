import { signal } from '@preact/signals';
import { compact } from 'es-toolkit';
import type { VNode } from 'preact';
import { Button } from '../parts/buttons';
import { Failure } from '../parts/forms';
import { callToEnd } from './client';
import { revision } from './collections';
import { inPlainWords } from './plain-words';
import type { Written } from './tools';
import { useWork } from './work';

const last = signal<{ text: string; changeIds: string[] }>();

/** Says what the app has just changed, with an Undo, and has every page load again. */
export function changed(text: string, ...results: Written[]): void {
  const warnings = results.map(({ warning = '', remaining }) => (remaining ? '' : inPlainWords(warning, '')));
  last.value = {
    text: compact([text, ...new Set(warnings)]).join(' '),
    changeIds: compact(results.map(({ changeId }) => changeId)),
  };
  revision.value++;
}

export async function undo(changeId: string, { skipChanged = false } = {}): Promise<Written> {
  const results = await callToEnd('undo_change', { change_id: changeId, skip_changed: skipChanged });
  return { warning: results.at(-1)?.warning };
}

/** It stays until it is closed, so nobody has to hurry. */
export function LastChange(): VNode {
  const work = useWork();
  const { text, changeIds = [] } = last.value ?? {};
  const undoAll = async (): Promise<void> => {
    const results: Written[] = [];
    for (let id = changeIds.at(-1); id; id = changeIds.at(-1)) {
      results.push(await undo(id));
      changeIds.pop();
    }
    changed('Undone.', ...results);
  };
  const close = (): void => void (last.value = work.problem.value = undefined);
  return (
    <div role="status" class="contents">
      {text && (
        <div class="last-change">
          <div>{work.problem.value ? <Failure problem={work.problem.value} /> : <p>{text}</p>}</div>
          {changeIds.length > 0 && (
            <Button class="link" disabled={work.busy.value} onPress={() => work.run(undoAll)}>
              Undo
            </Button>
          )}
          <Button class="close" aria-label="Dismiss" onPress={close}>
            ×
          </Button>
        </div>
      )}
    </div>
  );
}
