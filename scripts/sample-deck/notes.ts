import { occlusionField } from '../../src/content/occlusion';

const label = (left: number, top: number) => ({ left, top, width: 0.19, height: 0.115 });

export const NOTES = [
  {
    deck: 'Biology',
    model: 'Image Occlusion',
    fields: {
      Occlusion: occlusionField([
        label(0.035, 0.23),
        label(0.035, 0.635),
        label(0.775, 0.16),
        label(0.775, 0.54),
      ]),
      Image: '<img src="sample-cell.png">',
      Header: 'Name the marked part of a plant cell',
    },
  },
  {
    deck: 'Geography',
    model: 'Basic',
    fields: { Front: 'Which river flows through Budapest?', Back: 'The <b>Danube</b>' },
  },
  {
    deck: 'Geography',
    model: 'Cloze',
    fields: { Text: '{{c1::Lima}} is the capital of {{c2::Peru::country}}.' },
  },
  {
    deck: 'Languages',
    model: 'Basic (type in the answer)',
    fields: { Front: 'Spanish for <i>library</i>', Back: 'biblioteca' },
  },
  {
    deck: 'Languages',
    model: 'Basic',
    fields: { Front: 'أين المكتبة؟', Back: 'Where is the library?' },
  },
  {
    deck: 'Mathematics',
    model: 'Basic',
    fields: {
      Front: 'Solve \\(ax^2 + bx + c = 0\\) for \\(x\\).',
      Back: '\\[x = \\frac{-b \\pm \\sqrt{b^2 - 4ac}}{2a}\\]',
    },
  },
  {
    deck: 'Mathematics',
    model: 'Basic',
    fields: {
      Front: 'How long is side \\(c\\)?<br><img src="sample-triangle.png">',
      Back: '\\(c = \\sqrt{3^2 + 4^2} = 5\\)',
    },
  },
  {
    deck: 'Music',
    model: 'Basic',
    fields: { Front: 'Which interval is this? [sound:sample-interval.wav]', Back: 'A perfect fifth' },
  },
];
