import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Choice } from '../../src/features/views/proposal/protocol';
import type { FromFrame } from '../card/messages';
import { MarkupFrame } from '../parts/card-frame';
import { Button, Tool } from '../parts/buttons';
import type { Approval, Drafts } from './approval';
import { Editor } from './editor';

interface Props {
  view: Approval;
  drafts: Drafts;
  shown: NonNullable<Approval['shown']>;
}

export function DraftScreen(props: Props): VNode {
  const { view, drafts, shown } = props;
  const choice = drafts.choices[shown.index] as Choice;
  const { fullscreen } = view.appearance;
  return (
    <>
      <header>
        <div class="destination">
          <h1 dir="auto">{drafts.deck.replaceAll('::', ' › ')}</h1>
          {drafts.isNewDeck && <span class="badge">New deck</span>}
        </div>
        {fullscreen !== undefined && (
          <Tool
            icon="resize"
            label={fullscreen ? 'Leave full screen' : 'Full screen'}
            onPress={() => void view.host.setFullscreen(!fullscreen)}
          />
        )}
        <Approve {...props} />
      </header>
      <Strip {...props} />
      {shown.marks.length > 0 && (
        <ul class={`marks ${shown.isUnfit ? 'unfit' : ''}`}>
          {shown.marks.map((mark) => (
            <li key={mark}>{mark}</li>
          ))}
        </ul>
      )}
      {shown.unfetched.length > 0 && (
        <Button onPress={() => view.fetchMedia(shown.index)}>
          Show what is on {shown.unfetched.join(', ')}
        </Button>
      )}
      {view.isEditing ? (
        <Editor view={view} shown={shown} choice={choice} />
      ) : (
        <Draft {...props} choice={choice} />
      )}
    </>
  );
}

function Approve({ view, drafts }: Props): VNode {
  const kept = drafts.choices.filter((choice) => choice.kept).length;
  if (drafts.isReadOnly) return <span class="badge">Read-only mode</span>;
  return (
    <Button class="primary" disabled={view.isEditing} onPress={() => view.approve()}>
      {kept === 0 ? 'Add none' : `Add ${kept} ${kept === 1 ? 'note' : 'notes'}`}
    </Button>
  );
}

/** One button a draft, which shows whether it is dropped or marked. */
function Strip({ view, drafts, shown }: Props): VNode {
  const strip = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    const current = strip.current?.children[shown.index] as HTMLElement;
    // Not scrollIntoView, which would move the chat as well.
    strip.current?.scrollTo({ left: current.offsetLeft - strip.current.clientWidth / 2 });
  }, [shown.index]);
  return (
    <nav ref={strip} class="strip" aria-label="Drafts">
      {drafts.choices.map(({ kept }, index) => {
        const states = [
          kept ? 'kept' : 'dropped',
          ...(drafts.verdicts[index]?.marks.length ? ['marked'] : []),
        ];
        return (
          <button
            key={index}
            type="button"
            class={states.join(' ')}
            aria-label={`Draft ${index + 1}, ${states.join(', ')}`}
            aria-current={index === shown.index}
            disabled={view.isEditing}
            onClick={() => view.goTo(index)}
          >
            {index + 1}
          </button>
        );
      })}
    </nav>
  );
}

function Draft({ view, shown, choice }: Props & { choice: Choice }): VNode {
  const { index, card, cardIndex, cardCount } = shown;
  const [isTurned, setTurned] = useState(false);
  const picker = useRef<HTMLInputElement>(null);
  const receiverFor = (side: 'front' | 'back') => (message: FromFrame) => {
    if (message.type === 'brought') view.addPicture(message.file, shown.pictureFields[side]);
    if (message.type === 'play')
      void view.media.play(card?.[side].sounds.filter(({ marker }) => marker === message.marker) ?? []);
  };
  const pick = (input: HTMLInputElement): void => {
    for (const file of input.files ?? []) view.addPicture(file);
    input.value = '';
  };
  return (
    <>
      {card ? (
        <div
          key={shown.unfetched.length}
          class={`sides ${isTurned ? 'turned' : ''} ${choice.kept ? '' : 'dropped'}`}
        >
          <MarkupFrame view={view} title="Front" side={card.front} onMessage={receiverFor('front')} />
          <MarkupFrame view={view} title="Back" side={card.back} onMessage={receiverFor('back')} />
        </div>
      ) : (
        <p class="panel centred">This draft makes no card as it stands.</p>
      )}
      <footer>
        <Tool
          icon="turn"
          label={isTurned ? 'Show front' : 'Show back'}
          onPress={() => setTurned(!isTurned)}
        />
        {cardCount > 1 && (
          <Tool
            icon="skip"
            label={`Card ${cardIndex + 1} of ${cardCount}`}
            onPress={() => view.goTo(index, (cardIndex + 1) % cardCount)}
          />
        )}
        <span class="gap quiet">{shown.tags.map((tag) => `#${tag}`).join(' ')}</span>
        <Tool icon="picture" label="Add picture" onPress={() => picker.current?.click()} />
        <input
          ref={picker}
          type="file"
          accept="image/*"
          hidden
          onChange={(event) => pick(event.currentTarget)}
        />
      </footer>
      <div class="answers">
        <Button class="grade grade-1" onPress={() => view.decide(index, false)}>
          <b>{choice.kept ? 'Drop' : 'Dropped'}</b>
        </Button>
        <Button onPress={() => view.setEditing(true)} disabled={view.busy}>
          Edit
        </Button>
        <Button class="grade grade-3" disabled={shown.isUnfit} onPress={() => view.decide(index, true)}>
          <b>Keep</b>
        </Button>
      </div>
    </>
  );
}
