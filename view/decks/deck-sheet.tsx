import { useSignal } from '@preact/signals';
import type { VNode } from 'preact';
import { literal } from '../../src/collection/search';
import type { Source } from '../../src/features/views/protocol';
import { addressOf, go } from '../app/address';
import { call } from '../app/client';
import { may } from '../app/collections';
import { changed } from '../app/last-change';
import { inPlainWords } from '../app/plain-words';
import { counted, deckTitle, mention } from '../app/words';
import { useLoaded, useWork } from '../app/work';
import { ExportSheet } from '../export/export';
import { Button } from '../parts/buttons';
import { Deletion } from '../parts/deletion';
import { Failure, TextBox } from '../parts/forms';
import { Sheet } from '../parts/frame';

interface Props {
  source: Source;
  name: string;
  onClose: () => void;
}

/** A deck's name and options, and the ways to list, export and delete it. */
export function DeckSheet(props: Props): VNode {
  const { source, name, onClose } = props;
  const step = useSignal<'export' | 'delete'>();
  if (step.value === 'delete') return <DeleteDeck {...props} />;
  if (step.value === 'export')
    return (
      <ExportSheet
        title={`Export ${deckTitle(name)}`}
        query={literal('deck', name)}
        {...{ source, onClose }}
      />
    );
  return (
    <Sheet title={deckTitle(name)} onClose={onClose}>
      <DeckForm {...props} />
      <div class="actions">
        <Button onPress={() => go(addressOf('/cards', { source, deck: name }))}>Show cards</Button>
        {may(source, 'export_notes') && <Button onPress={() => (step.value = 'export')}>Export</Button>}
        {may(source, 'delete_deck') && (
          <Button class="danger" onPress={() => (step.value = 'delete')}>
            Delete
          </Button>
        )}
      </div>
    </Sheet>
  );
}

function DeckForm({ source, name, onClose }: Props): VNode {
  // A filtered deck has none.
  const { value: options } = useLoaded(() => call('deck_options', { source, deck_name: name }), []);
  const edits = useSignal<{ name?: string; perDay?: string; retention?: string }>({});
  const work = useWork();
  const edit = (key: keyof typeof edits.value) => (text: string) =>
    (edits.value = { ...edits.value, [key]: text });
  const retention = options?.fsrs === false ? undefined : options?.desired_retention;

  const save = (): void =>
    work.run(async () => {
      const { name: to = name, perDay, retention: percent } = edits.value;
      const wanted = {
        new_per_day: wholeNumber(perDay, 0, 9999, 'New cards a day'),
        desired_retention:
          percent === undefined ? undefined : Number(wholeNumber(percent, 70, 99, 'Retention')) / 100,
      };
      const results = [];
      try {
        if ((perDay ?? percent) !== undefined)
          results.push(await call('set_deck_options', { source, deck_name: name, ...wanted }));
        if (to.trim() !== name) results.push(await call('rename_deck', { source, deck_name: name, to }));
      } finally {
        if (results.length > 0) changed(`Changed the deck ${mention(deckTitle(name))}.`, ...results);
      }
      onClose();
    });

  const isLocked = !may(source, 'set_deck_options');
  return (
    <>
      {may(source, 'rename_deck') && (
        <TextBox label="Name" value={edits.value.name ?? name} onChange={edit('name')} onEnter={save} />
      )}
      {options && (
        <div class="choices">
          <TextBox
            label="New cards a day"
            inputMode="numeric"
            readOnly={isLocked}
            value={edits.value.perDay ?? String(options.new_per_day)}
            onChange={edit('perDay')}
            onEnter={save}
          />
          {retention !== undefined && (
            <TextBox
              label="Retention, in %"
              inputMode="numeric"
              readOnly={isLocked}
              value={edits.value.retention ?? String(Math.round(retention * 100))}
              onChange={edit('retention')}
              onEnter={save}
            />
          )}
        </div>
      )}
      {retention !== undefined && (
        <p class="hint">Retention is how much of the deck you want to remember. More means more reviews.</p>
      )}
      {options?.fsrs === false && (
        <p class="hint">To choose a retention, turn FSRS on in Anki’s deck options.</p>
      )}
      <Failure problem={work.problem.value} />
      {!isLocked && (
        <Button
          class="primary"
          disabled={work.busy.value || Object.keys(edits.value).length === 0}
          onPress={save}
        >
          Save
        </Button>
      )}
    </>
  );
}

function wholeNumber(
  text: string | undefined,
  least: number,
  most: number,
  label: string,
): number | undefined {
  if (text === undefined) return undefined;
  const number = /^\s*\d+\s*%?\s*$/.test(text) ? parseInt(text) : NaN;
  if (number >= least && number <= most) return number;
  throw new Error(`${label} must be a whole number from ${least} to ${most}.`);
}

function DeleteDeck({ source, name, onClose }: Props): VNode {
  const request = { source, deck_name: name, confirmDeletion: true } as const;
  const foresee = async (): Promise<string> => {
    const {
      cards_deleted,
      decks_deleted,
      message = '',
      warning = '',
    } = await call('delete_deck', { ...request, dry_run: true });
    const subdecks = decks_deleted > 1 ? `, its ${counted(decks_deleted - 1, 'subdeck')}` : '';
    return `This deletes the deck${subdecks} and ${counted(cards_deleted, 'card')}. ${inPlainWords(`${message} ${warning}`, '')}`;
  };
  const remove = async (): Promise<void> =>
    changed(`Deleted the deck ${mention(deckTitle(name))}.`, await call('delete_deck', request));
  return <Deletion title={`Delete ${deckTitle(name)}?`} {...{ source, foresee, remove, onClose }} />;
}
