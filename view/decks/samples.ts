/** As `add_cards` takes them. The first few teach the page itself. */
export const SAMPLE_CARDS = [
  {
    front: 'Think of the answer first, then turn the card over.\n\nWhich river flows through Budapest?',
    back: 'The Danube\n\nIf you knew it, press Good. If not, press Again, and it will soon be back.',
  },
  {
    front: 'What does the small figure on each rating button tell you?',
    back: 'How long until you see the card again. It grows each time that you remember.',
  },
  { front: '{{c1::Lima}} is the capital of {{c2::Peru::country}}.' },
  { front: 'Spanish for “library”', back: 'la biblioteca' },
  { front: 'ありがとう', back: 'arigatō\nthank you' },
  { front: 'The area of a circle with radius \\(r\\)', back: '\\(\\pi r^2\\)' },
  { front: 'Which part of a plant cell turns light into sugar?', back: 'The chloroplast' },
];
