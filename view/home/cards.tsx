import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { messageOf } from '../../src/errors';
import type { ListedCard } from '../../src/features/views/home-protocol';
import type { Replies } from '../../src/features/views/protocol';
import type { Ask } from '../hosts/host';
import { Button } from '../screens/parts';
import { CardEditor } from './card-editor';
import { ExportSheet } from './export';
import type { PageProps } from './page';
import { counted, Failure } from './work';

const PAGE_SIZE = 50;
const MAX_PER_REQUEST = 500;
const TYPING_PAUSE_MS = 150;
/** More than two lines can show. */
const MAX_SHOWN = 300;

type Listing = Replies['cards'] & { q: string };

/** The store's cards: to search, to open one, and to export. */
export function Cards({ view, overview, ask, changes }: PageProps): VNode {
  const [{ q, wanted }, setSearch] = useState({ q: '', wanted: PAGE_SIZE });
  const [listing, setListing] = useState<Listing>();
  const [failure, setFailure] = useState<string>();
  const [open, setOpen] = useState<ListedCard | 'export'>();

  useEffect(() => {
    // A slow reply must not replace that to a later search.
    let isCurrent = true;
    const show = (loaded?: Listing, problem?: string): void => {
      if (!isCurrent) return;
      setListing(loaded);
      setFailure(problem);
    };
    const refresh = (): void =>
      void load(ask, q, wanted).then(show, (error) => show(undefined, messageOf(error)));
    const timer = setTimeout(refresh, q ? TYPING_PAUSE_MS : 0);
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [ask, q, wanted, changes.revision]);

  const close = (): void => setOpen(undefined);
  return (
    <>
      <header>
        <h1>{listing ? counted(listing.total, listing.q ? 'matching card' : 'card') : 'Cards'}</h1>
        <Button class="link" disabled={!listing?.total} onPress={() => setOpen('export')}>
          Export
        </Button>
      </header>
      <input
        type="search"
        dir="auto"
        aria-label="Search the cards"
        placeholder="Search"
        autocapitalize="off"
        onInput={({ currentTarget }) => setSearch({ q: currentTarget.value.trim(), wanted: PAGE_SIZE })}
      />
      <section class="panel card-list">
        <Failure of={{ failure }} />
        {listing?.total === 0 && (
          <p class="quiet">{listing.q ? 'No card contains that.' : 'There are no cards yet.'}</p>
        )}
        {listing?.cards.map((card) => (
          <Button
            key={card.id}
            class={card.suspended ? 'row suspended' : 'row'}
            onPress={() => setOpen(card)}
          >
            <b dir="auto">{inOneLine(card.front)}</b> <span dir="auto">{inOneLine(card.back)}</span>{' '}
            <small>{card.status}</small>
          </Button>
        ))}
        {listing && listing.cards.length < listing.total && (
          <Button class="link more" onPress={() => setSearch({ q, wanted: wanted + PAGE_SIZE })}>
            Show more
          </Button>
        )}
      </section>
      {open === 'export' && listing && <ExportSheet ask={ask} {...listing} onClose={close} />}
      {typeof open === 'object' && overview.store && (
        <CardEditor
          host={view.host}
          card={open}
          access={overview.store}
          onDone={changes.add}
          onClose={close}
        />
      )}
    </>
  );
}

async function load(ask: Ask, q: string, wanted: number): Promise<Listing> {
  const cards: ListedCard[] = [];
  for (;;) {
    const limit = Math.min(wanted - cards.length, MAX_PER_REQUEST);
    const { cards: more, total } = await ask('cards', { q, limit, offset: cards.length });
    cards.push(...more);
    if (more.length === 0 || cards.length >= Math.min(wanted, total)) return { q, cards, total };
  }
}

const inOneLine = (side: string): string => side.slice(0, MAX_SHOWN).replace(/\s*\n\s*/g, ' · ');
