import { type Signal, useSignal } from '@preact/signals';
import { zipObject } from 'es-toolkit';
import type { VNode } from 'preact';
import { useLayoutEffect } from 'preact/hooks';
import { Link } from 'wouter-preact';
import type { BroughtFile, EditorReplies, Form } from '../../src/features/views/editor/protocol';
import type { Source } from '../../src/features/views/protocol';
import { addressOf, searchValues, setSearch } from '../app/address';
import { ask } from '../app/client';
import { currentSource, deckNames, may, sources } from '../app/collections';
import { kept } from '../app/kept';
import { changed } from '../app/last-change';
import { media } from '../app/media';
import { deckTitle } from '../app/words';
import { useLoaded, useWork } from '../app/work';
import { Button } from '../parts/buttons';
import { importFile } from '../parts/files';
import { Failure, Select, SourceChoice, TextBox } from '../parts/forms';
import { Heading } from '../parts/frame';
import { Editor, textFieldsOf } from './editor';
import { randomKey, usedIn } from './files';
import { tagsIn } from './markup';
import { usePreview } from './preview';
import { mayDo, nameOf, NotSaved } from './saving';

/** No deck's name starts with a space. */
const NEW_DECK = ' new';

/** The note that is being written. Its text goes by place and not by name, so it stays when the note type changes. */
interface Unsent {
  /** Tells the server that a second try is the same note. */
  key: string;
  texts: string[];
  masks: string;
  picture: string;
  tags: string;
  files: BroughtFile[];
}

/** Where notes go, which stays from one to the next. */
interface Place {
  noteType?: string;
  deck?: string;
  newDeck?: string;
}

const blank = (tags = ''): Unsent => ({
  key: randomKey(),
  texts: [],
  masks: '',
  picture: '',
  tags,
  files: [],
});
const unsent = kept('unsent note', blank());
const change = (part: Partial<Unsent>): void => void (unsent.value = { ...unsent.peek(), ...part });

export function Add(): VNode {
  const source = currentSource();
  const place = kept<Place>(`adding to ${source}`, {});
  const { noteType } = place.value;
  const loaded = useLoaded(async () => {
    const { names, usual } = await ask('noteTypes', { source });
    const name = names.find((each) => each === noteType) ?? usual;
    return { source, names, name, form: await ask('noteType', { source, name }) };
  }, [source, noteType]);
  media.use(source);

  // The address presets the deck once, so that the choice on the page can change it.
  const { deck } = searchValues();
  useLayoutEffect(() => {
    if (!deck) return;
    place.value = { ...place.peek(), deck };
    setSearch({ deck: undefined });
  }, [deck]);

  return (
    <>
      <Heading title="Add cards">
        <SourceChoice />
        {may(source, 'import_notes') && (
          <Link
            class="import-link"
            href={addressOf('/import', { source: sources().length > 1 ? source : undefined })}
          >
            Import a file
          </Link>
        )}
      </Heading>
      <Failure problem={loaded.problem} retry={loaded.retry} />
      {!mayDo(source, 'add') ? (
        <p class="panel centred">Adding cards to this collection is turned off.</p>
      ) : (
        loaded.value?.source === source && <NewNote {...loaded.value} place={place} />
      )}
    </>
  );
}

interface Props {
  source: Source;
  /** Of the note types, and of the chosen one. */
  names: string[];
  name: string;
  form: Form;
  place: Signal<Place>;
}

function NewNote({ source, names, name: noteType, form, place }: Props): VNode {
  const work = useWork();
  const refusal = useSignal<{ status: EditorReplies['addNote']['status']; of: Unsent } | undefined>(
    undefined,
  );
  const added = useSignal(0);
  const note = unsent.value;
  const { occlusion } = form;
  const textFields = textFieldsOf(form);
  const fields = {
    ...zipObject(
      textFields,
      textFields.map((_, at) => note.texts[at] ?? ''),
    ),
    ...(occlusion && { [occlusion.masks]: note.masks, [occlusion.picture]: note.picture }),
  };
  const decks = deckNames(source);
  const isNewDeck = place.value.deck === NEW_DECK;
  const deck = isNewDeck
    ? (place.value.newDeck ?? '').trim()
    : (decks.find((each) => each === place.value.deck) ?? decks[0] ?? '');
  const request = { source, noteType, deck, fields, tags: tagsIn(note.tags) };
  const preview = usePreview(request);
  const choose = (part: Place): void => void (place.value = { ...place.peek(), ...part });

  const setField = (name: string, value: string): void => {
    if (name === occlusion?.masks) return change({ masks: value });
    if (name === occlusion?.picture) return change({ picture: value });
    change({ texts: Object.assign([...unsent.peek().texts], { [textFields.indexOf(name)]: value }) });
  };
  const add = (allowDuplicate = false): void =>
    work.run(async () => {
      refusal.value = undefined;
      const files = usedIn(fields, note.files);
      const { status, ...saved } = await ask('addNote', {
        ...request,
        files,
        key: note.key,
        isNewDeck,
        allowDuplicate,
      });
      if (status === 'duplicate') return void (refusal.value = { status, of: note });
      changed(
        status === 'added' ? `Added ${nameOf(fields)}.` : 'Added the note as it was at the first try.',
        saved,
      );
      // What was typed since the click is not what was added, so it stays.
      if (status === 'added' && unsent.peek() === note) unsent.value = blank(note.tags);
      else change({ key: randomKey() });
      if (status === 'addedEarlier') refusal.value = { status, of: unsent.peek() };
      added.value++;
    });
  const shownRefusal = refusal.value?.of === note ? refusal.value.status : undefined;

  // A new deck is among the others once its first note is added.
  const madeDeck = isNewDeck && added.value > 0 && decks.find((each) => each === deck);
  useLayoutEffect(() => void (madeDeck && choose({ deck: madeDeck, newDeck: '' })), [decks.length]);

  return (
    <Editor
      form={form}
      content={{ ...note, fields }}
      preview={preview}
      focusKey={added.value > 0 || matchMedia('(pointer: fine)').matches ? `note ${added.value}` : undefined}
      onField={setField}
      onImport={may(source, 'import_notes') ? importFile : undefined}
      onTags={(tags) => change({ tags })}
      onFile={(file) => change({ files: [...unsent.peek().files, file] })}
      submit={{
        label: 'Add card',
        isDisabled: work.busy.value || !deck || !Object.values(fields).some(Boolean),
        run: add,
      }}
      top={
        <>
          <div class="choices">
            <Select
              label="Note type"
              value={noteType}
              options={names.map((each) => [each, each])}
              onChange={(chosen) => choose({ noteType: chosen })}
            />
            <Select
              label="Deck"
              value={isNewDeck ? NEW_DECK : deck}
              options={[
                ...decks.map((each) => [each, deckTitle(each)] as const),
                ...(mayDo(source, 'makeDeck') ? [[NEW_DECK, 'New deck…'] as const] : []),
              ]}
              onChange={(chosen) => choose({ deck: chosen })}
            />
          </div>
          {isNewDeck && (
            <TextBox
              label="Name of the new deck"
              value={place.value.newDeck ?? ''}
              onChange={(newDeck) => choose({ newDeck })}
            />
          )}
        </>
      }
      messages={
        <>
          <NotSaved problem={work.problem.value} />
          {shownRefusal === 'duplicate' && (
            <p class="problem" role="alert">
              You already have a card with this first field.
              <Button class="link" onPress={() => add(true)}>
                Add it anyway
              </Button>
            </p>
          )}
          {shownRefusal === 'addedEarlier' && (
            <p class="problem" role="alert">
              The first try had added the card after all. What you changed since is not saved, and is still
              here.
            </p>
          )}
        </>
      }
    />
  );
}
