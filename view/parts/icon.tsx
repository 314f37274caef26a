import type { VNode } from 'preact';

/** Paths in a box of 24 by 24. */
const ICONS = {
  undo: 'M8 5 4 9l4 4M4 9h10a5 5 0 0 1 0 10h-4',
  skip: 'M6 6l9 6-9 6zM18 6v12',
  suspend: 'M9 6v12M15 6v12',
  edit: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  flag: 'M6 21V4h12l-3 4.5 3 4.5H6',
  explain: 'M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12h5',
  finish: 'M5 13l4 4L19 7',
  back: 'M15 5l-7 7 7 7',
  scripts: 'M8 7l-5 5 5 5M16 7l5 5-5 5',
  turn: 'M4 12a8 8 0 0 1 14-5l2 2M20 4v5h-5M20 12a8 8 0 0 1-14 5l-2-2M4 20v-5h5',
  picture: 'M4 5h16v14H4zM4 16l5-5 4 4 2-2 5 5M15 9h.01',
  resize: 'M14 5h5v5M10 19H5v-5M19 5l-5 5M5 19l5-5',
  decks: 'M4 8h13v12H4zM8 8V4h12v12h-3',
  cards: 'M9 6h11M9 12h11M9 18h11M4 6h1M4 12h1M4 18h1',
  add: 'M12 5v14M5 12h14',
  progress: 'M5 20v-7M12 20V5M19 20V10',
  changes: 'M4 12a8 8 0 1 0 2.5-5.8L4 8.5M4 4v4.5h4.5M12 8v4.5l3 2',
  upload: 'M12 15V4M8 8l4-4 4 4M4 15v5h16v-5',
  play: 'M8 5l11 7-11 7z',
  open: 'M9 6l6 6-6 6',
  more: 'M5 12h.5M12 12h.5M19 12h.5',
  filter: 'M4 6h16M7 12h10M10 18h4',
  attach: 'M8 12l6-6a3.5 3.5 0 0 1 5 5l-8 8a5 5 0 0 1-7-7l7-7',
};

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}
