import type { VNode } from 'preact';
import type { Source } from '../../src/features/views/protocol';
import type { Preview } from '../../src/features/views/editor/protocol';
import { useSignal } from '@preact/signals';
import { ask } from '../app/client';
import { media } from '../app/media';
import { tell } from '../app/messages';
import { type Problem, useLoaded } from '../app/work';
import type { FromFrame } from '../card/messages';
import { Button } from '../parts/buttons';
import { MarkupFrame } from '../parts/card-frame';

/** After the last key, before the card is drawn again. */
export const PREVIEW_PAUSE_MS = 200;

export interface Previewed {
  card?: Preview;
  problem?: Problem;
  isLoading?: boolean;
  /** Asks for another of the note's cards. */
  show: (ord: number) => void;
}

interface Note {
  source: Source;
  noteType: string;
  deck: string;
  fields: Record<string, string>;
  tags: string[];
}

/** Has the server draw a note's card whenever the note changes. */
export function usePreview(note: Note, firstOrd = 0): Previewed {
  const ord = useSignal(firstOrd);
  const request = { ...note, ord: ord.value };
  const isBlank = !Object.values(note.fields).some(Boolean);
  const { value, problem, isLoading } = useLoaded(
    async () => (isBlank ? { card: undefined } : ask('preview', request)),
    [request],
    PREVIEW_PAUSE_MS,
  );
  return { card: value?.card, problem, isLoading, show: (next) => (ord.value = next) };
}

type OnFile = (file: File, field: string) => void;

/** Both sides of a card, each in a frame of its own. */
export function Sides({
  card,
  onFile,
  class: kind = '',
}: {
  card: Preview;
  onFile?: OnFile;
  class?: string;
}): VNode {
  const receiverFor = (side: 'front' | 'back') => (message: FromFrame) => {
    if (message.type === 'brought') onFile?.(message.file, card.dropFields[side]);
    if (message.type !== 'play') return;
    const sounds = card[side].sounds.filter(({ marker }) => marker === message.marker);
    void media.play(sounds).then((problems) => problems.forEach(tell));
  };
  return (
    <div class={`sides ${kind}`}>
      <MarkupFrame title="Front of the card" side={card.front} onMessage={receiverFor('front')} />
      <MarkupFrame title="Back of the card" side={card.back} onMessage={receiverFor('back')} />
    </div>
  );
}

/** Leads to the note's next card, if it has several. */
export function NextCard({ card, show }: Previewed): VNode | null {
  if (!card || card.ords.length < 2) return null;
  const at = card.ords.indexOf(card.ord);
  return (
    <Button
      class="link"
      title="Show the next card"
      onPress={() => show(card.ords[at + 1] ?? card.ords[0] ?? 0)}
    >
      Card {at + 1} of {card.ords.length} ›
    </Button>
  );
}

export function LivePreview({ preview, onFile }: { preview: Previewed; onFile?: OnFile }): VNode {
  const { card, problem } = preview;
  return (
    <section class="preview" aria-label="Preview">
      <div class="field-name">
        Preview
        <NextCard {...preview} />
      </div>
      {card ? (
        <Sides card={card} onFile={onFile} />
      ) : (
        <div class="panel centred quiet">
          {problem ? <p>{problem.message}</p> : 'The card shows here once it has a question.'}
        </div>
      )}
    </section>
  );
}
