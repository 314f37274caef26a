import { useSignal } from '@preact/signals';
import { range } from 'es-toolkit';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { Listing } from './listing';
import { Row } from './row';
import type { Selection } from './selection';
import { ROW_HEIGHT, windowOf } from './window';

interface Props {
  listing: Listing;
  selection?: Selection;
  open?: number;
  onOpen: (card: number) => void;
}

/** Only the rows that are in sight are in the page. */
export function List({ listing, selection, open, onOpen }: Props): VNode {
  const panel = useRef<HTMLDivElement>(null);
  const view = useSignal({ scrolled: 0, visible: innerHeight });
  const lastChosen = useRef(0);
  const { total } = listing.found;
  const { height, first, end, top } = windowOf(total, view.value.scrolled, view.value.visible);

  const measure = (): void => {
    if (panel.current)
      view.value = { scrolled: panel.current.scrollTop, visible: panel.current.clientHeight };
  };
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (panel.current) observer.observe(panel.current);
    return () => observer.disconnect();
  }, []);
  useEffect(() => listing.want(first, end), [listing, first, end]);

  const choose = (index: number, isChosen: boolean, isRange: boolean): void => {
    const from = isRange ? lastChosen.current : index;
    const indexes = range(Math.min(from, index), Math.max(from, index) + 1);
    selection?.set(
      indexes.flatMap((each) => listing.row(each)?.id ?? []),
      isChosen,
    );
    lastChosen.current = index;
  };

  return (
    <div ref={panel} class="panel card-list" onScroll={measure} onKeyDown={moveByArrow}>
      <div style={{ height: `${height}px` }}>
        <ul aria-label="Cards" style={{ translate: `0 ${top}px`, '--row': `${ROW_HEIGHT}px` }}>
          {range(first, end).map((index) => {
            const row = listing.row(index);
            return (
              <li key={index} aria-posinset={index + 1} aria-setsize={total}>
                {row ? (
                  <Row
                    row={row}
                    isChosen={selection?.has(row.id) ?? false}
                    isOpen={row.id === open}
                    onChoose={selection && ((isChosen, isRange) => choose(index, isChosen, isRange))}
                    onOpen={() => onOpen(row.id)}
                  />
                ) : (
                  <span class="quiet card-row">{row === null ? 'Deleted since' : '…'}</span>
                )}
              </li>
            );
          })}
        </ul>
      </div>
    </div>
  );
}

function moveByArrow(event: KeyboardEvent): void {
  const control = event.target as HTMLElement;
  const item = control.closest('li');
  const neighbour = { ArrowDown: item?.nextElementSibling, ArrowUp: item?.previousElementSibling }[event.key];
  const next = neighbour?.querySelector<HTMLElement>(control.tagName);
  if (!next) return;
  event.preventDefault();
  next.focus();
}
